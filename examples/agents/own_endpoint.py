"""An endpoint for a platform that sends raw audio both ways, and JSON to stop its playback.

agent:
  model: endpoint:examples/agents/own_endpoint.py:RawAudio
  params: {url: "ws://127.0.0.1:8000/call"}
"""

import json

import mmtau


class RawAudio(mmtau.LiveEndpoint):
    encoding, rate = "pcm16", 16_000

    def __init__(self, call, url):
        super().__init__(call)
        self.url = url

    async def connect(self):
        self.socket = await self.call.open_socket(self.url, self.receive)

    def send_audio(self, audio):
        self.socket.send(audio)

    def receive(self, message):
        if isinstance(message, bytes):
            self.call.agent.add(message)
        elif json.loads(message)["type"] == "interrupted":
            self.call.agent.clear()
