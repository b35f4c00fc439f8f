"""Who is in the room, and which table comes next. It has no socket, file or clock; `p2p.live` supplies those.

Every node runs a `RoomMachine`. One of them also runs the `RoomHost`, which sends everyone a `RoomState` of the room
whenever it changes. Each node's `RoomClient` answers with its `Presence`. Both are whole states and not changes, so a
member that reconnects, or takes over as host, needs only the latest.
"""
