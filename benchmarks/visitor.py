"""A visitor without a browser, who speaks to a server on loopback as its page would."""

import asyncio
import json
import random
import struct
import time
from typing import Any, Self

import requests
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.proto.WidgetStates_pb2 import WidgetState
from websockets import Origin, Subprotocol
from websockets.asyncio.client import ClientConnection, connect


class Visitor:
    def __init__(self, address: str, page: str, seed: int, query: str = "") -> None:
        self.address, self.page, self.query = address, page, query
        self.random = random.Random(seed)
        self.sliders: dict[str, dict[str, Any]] = {}  # by name, as first seen
        self.channel: dict[str, Any] = {}  # what the page tells its live channel
        self.digests: list[str] = []
        self.uploader = self.session = self.page_hash = ""
        self.errors = 0

    async def __aenter__(self) -> Self:
        self.socket = await self.connect("_stcore/stream", subprotocols=[Subprotocol("streamlit")])
        await self.rerun()
        self.live = await self.connect("lab-live", origin=Origin(self.address))
        return self

    async def __aexit__(self, *error: object) -> None:
        await asyncio.gather(self.socket.close(), self.live.close())

    async def connect(self, path: str, **options: Any) -> ClientConnection:
        address = f"ws{self.address.removeprefix('http')}/{path}"
        return await connect(address, max_size=None, proxy=None, open_timeout=60, **options)

    async def move_a_slider(self, reach: int = 2) -> float:
        """Any but Rows, up to `reach` notches from its start. Gives the seconds to the answer."""
        slider = self.random.choice([each for name, each in self.sliders.items() if name != "rows"])
        notches = slider["texts"][max(slider["at"] - reach, 0) : slider["at"] + reach + 1]
        start = time.perf_counter()
        answer = await self.request({"name": slider["name"], "text": self.random.choice(notches)})
        took = time.perf_counter() - start
        if answer["layout"] != self.channel["layout"]:
            await self.rerun()
        return took

    async def request(self, *changes: dict[str, Any]) -> dict[str, Any]:
        request = {"token": self.channel["token"], "id": 1, "digests": self.digests}
        await self.live.send(json.dumps(request | {"changes": changes}))
        while isinstance(packet := await self.live.recv(), str):
            pass  # progress
        answer = json.loads(packet[8 : 8 + struct.unpack_from("<Q", packet)[0]])
        self.digests = [each["cue"]["digest"] for each in answer["pictures"]]
        self.errors += not self.digests
        return answer

    async def upload(self, data: bytes) -> None:
        request = BackMsg()
        request.file_urls_request.session_id = self.session
        request.file_urls_request.file_names.append("table.csv")
        await self.socket.send(request.SerializeToString())
        urls = (await self._until("file_urls_response")).file_urls_response.file_urls[0]
        await asyncio.to_thread(self._put, urls.upload_url, data)
        state = WidgetState(id=self.uploader)
        state.file_uploader_state_value.uploaded_file_info.add(
            name="table.csv", size=len(data), file_id=urls.file_id, file_urls=urls
        )
        self.sliders.clear()
        await self.rerun(state)

    async def rerun(self, *changed: WidgetState) -> None:
        message = BackMsg()
        message.rerun_script.page_name = self.page
        message.rerun_script.query_string = self.query
        message.rerun_script.page_script_hash = self.page_hash
        message.rerun_script.widget_states.widgets.extend(changed)
        await self.socket.send(message.SerializeToString())
        while (await self._until("script_finished")).script_finished:
            pass  # a run that ended early is followed by another
        if self.channel["unfinished"]:
            await self.rerun()

    def _put(self, path: str, data: bytes) -> None:
        with requests.Session() as web:
            web.trust_env = False
            token = str(web.get(f"{self.address}/_stcore/health").cookies["_streamlit_xsrf"])
            files = {"file": ("table.csv", data)}
            web.put(
                self.address + path, files=files, headers={"X-Xsrftoken": token}
            ).raise_for_status()

    async def _until(self, kind: str) -> ForwardMsg:
        while True:
            message = ForwardMsg.FromString(await self.socket.recv(decode=False))
            element, component = message.delta.new_element, message.delta.new_element.bidi_component
            self.session = message.new_session.initialize.session_id or self.session
            self.page_hash = message.navigation.page_script_hash or self.page_hash
            self.uploader = self.uploader or element.file_uploader.id
            self.errors += element.HasField("exception")
            if component.component_name in ("slider", "channel"):
                data = json.loads(component.json or component.mixed.json)
                if component.component_name == "channel":
                    self.channel = data
                elif data["kind"] == "slider":
                    self.sliders.setdefault(data["name"], data)
            if message.HasField(kind):
                return message
