"""A log as others read it: through rosbags, which shares no code with our writer or codecs."""

from collections import defaultdict

from rosbags.rosbag2 import Reader
from rosbags.typesys import Stores, get_types_from_msg, get_typestore


def decoded(path):
    """Each topic's log times and messages, by the definitions that the file itself carries."""
    store, found = get_typestore(Stores.EMPTY), defaultdict(list)
    with Reader(path) as bag:
        for connection in bag.connections:
            store.register(get_types_from_msg(connection.msgdef.data, connection.msgtype))
        for connection, time, data in bag.messages():
            message = store.deserialize_cdr(data, connection.msgtype)
            found[connection.topic].append((time / 1e9, message))
    return found
