"""Loading an export of a live cluster so that what was at rest there stays at rest here.

`loading` stores each object as it stands. An export may come in parts and is rarely whole, so `matching`
fills the gaps later, before anything else looks at the cluster.
"""
