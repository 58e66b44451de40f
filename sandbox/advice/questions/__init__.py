"""One-step questions, each answered by simulation on forks."""

from sandbox.advice.questions.asking import ask
from sandbox.advice.questions.types import Question, Unanswerable

__all__ = ["Question", "Unanswerable", "ask"]
