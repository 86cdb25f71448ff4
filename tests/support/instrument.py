"""A MIDI instrument in a process of its own, as JACK clients can hang when they close.

It sends each line of hexadecimal that it reads, and prints each message that it is sent.
"""

import os
import sys

import rtmidi

name, echoes = sys.argv[1], "--echo" in sys.argv
keys = rtmidi.MidiOut(rtmidi.API_UNIX_JACK, f"{name}-out").open_virtual_port("port")
sound = rtmidi.MidiIn(rtmidi.API_UNIX_JACK, f"{name}-in")


def hear(arrival, _):
    if echoes:
        keys.send_message(arrival[0])
    print(bytes(arrival[0]).hex(), flush=True)


sound.ignore_types(sysex=False, timing=False)
sound.set_callback(hear)
sound.open_virtual_port("port")
print(flush=True)
for line in sys.stdin:
    keys.send_message(bytes.fromhex(line))
os._exit(0)
