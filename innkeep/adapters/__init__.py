"""Chat platforms. Nothing here knows roleplay.

The modules at this level are the contract: an `Adapter` turns what people do into `events` for its `Host`, which
speaks through a `Room` and answers commands through a `Responder`. Each subpackage imports its SDK when it is imported.
"""
