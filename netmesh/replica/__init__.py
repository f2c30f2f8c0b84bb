"""How running peers agree on one log, through crashes and lies (docs/replication.md).

The sequencer (Raft's leader) proposes entries and the other signers countersign them. If that
stalls, the members complain and elect a new one. Start at `replica.py`, which hands frames and time
to the other modules. They all work on one `ReplicaState`, from `state.py`.
"""
