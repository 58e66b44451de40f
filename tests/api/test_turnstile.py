import asyncio

from sandbox import turnstile


def order_of(*pieces):
    """When each piece of work began and ended. One of None never ends until the others have."""
    log, others_done = [], asyncio.Event()

    async def work(name, seconds):
        async with turnstile.in_turn():
            log.append(f"{name} began")
            await (others_done.wait() if seconds is None else asyncio.sleep(seconds))
            log.append(f"{name} ended")
        if name == len(pieces) - 1:
            others_done.set()

    async def together():
        async with asyncio.timeout(30):
            await asyncio.gather(*(work(*each) for each in enumerate(pieces)))

    asyncio.run(together())
    return log


def test_short_pieces_of_work_go_one_after_another(monkeypatch):
    monkeypatch.setattr(turnstile, "PATIENCE_SECONDS", 60)
    monkeypatch.setattr(turnstile, "LONGEST_WAIT_SECONDS", 60)
    assert order_of(0.01, 0) == ["0 began", "0 ended", "1 began", "1 ended"]


def test_a_long_piece_does_not_hold_up_the_next(monkeypatch):
    monkeypatch.setattr(turnstile, "LONGEST_WAIT_SECONDS", 60)
    assert order_of(None, 0) == ["0 began", "1 began", "1 ended", "0 ended"]


def test_nobody_waits_for_ever(monkeypatch):
    monkeypatch.setattr(turnstile, "PATIENCE_SECONDS", 60)
    monkeypatch.setattr(turnstile, "LONGEST_WAIT_SECONDS", 0.01)
    assert order_of(None, 0) == ["0 began", "1 began", "1 ended", "0 ended"]


def test_it_is_crowded_only_while_someone_has_waited_long(monkeypatch):
    monkeypatch.setattr(turnstile, "PATIENCE_SECONDS", 60)
    seen = []

    async def work():
        async with turnstile.in_turn():
            await asyncio.sleep(0.02)
            for long in (60, 0):
                monkeypatch.setattr(turnstile, "CROWDED_SECONDS", long)
                seen.append(turnstile.is_crowded())

    async def together():
        await asyncio.gather(work(), work())

    asyncio.run(together())
    assert seen == [False, True, False, False]
