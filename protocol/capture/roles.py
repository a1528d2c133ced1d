"""Tells the server from the client in traffic that may use any port and start anywhere."""

from protocol.link.packet import SERVER_ID, U32, Flag, Packet

_USUAL_SERVER_PORTS = range(9000, 9014)
_CLIENT_HANDSHAKE = Flag.LOGIN_REQUEST | Flag.CONNECT_RESPONSE
# The commonest messages that travel one way only. True is from the server.
_SENT_BY_SERVER = {
    U32.pack(opcode): by_server
    for by_server, opcodes in {
        False: (0xF7B1, 0xF6EA, 0xF656, 0xF657, 0xF7C8, 0xF7E6),
        True: (0xF7B0, 0xF745, 0xF747, 0xF748, 0xF74B, 0xF74C, 0xF74E, 0xF750, 0xF755, 0xF7E0, 0x02CD, 0x02E9),
    }.items()
    for opcode in opcodes
}


def is_from_server(packet: Packet, source_port: int, destination_port: int) -> bool:
    """Guesses if the server sent a packet. Tries in turn: handshake, opcode, usual ports, ACE's id, the lower port."""
    if packet.flags & (Flag.CONNECT_REQUEST | _CLIENT_HANDSHAKE):
        return not packet.flags & _CLIENT_HANDSHAKE
    for fragment in packet.fragments:
        if fragment.part == 0 and fragment.data[:4] in _SENT_BY_SERVER:
            return _SENT_BY_SERVER[fragment.data[:4]]
    if (source_port in _USUAL_SERVER_PORTS) != (destination_port in _USUAL_SERVER_PORTS):
        return source_port in _USUAL_SERVER_PORTS
    return packet.id == SERVER_ID or source_port < destination_port
