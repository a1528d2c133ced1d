from actors.messages.session import Traffic


def heard(*messages, first=0, time=0.0):
    """Each message behind its `Traffic`, as a connection publishes them."""
    for number, message in enumerate(messages, first):
        yield Traffic(direction=message.direction, body=message.encode(), message=message, number=number, time=time)
        if message.direction == "s2c":
            yield message
