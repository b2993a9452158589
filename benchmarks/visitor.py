"""A visitor without a browser, who speaks Streamlit's protocol to a server on loopback."""

import asyncio
import random
import time
from typing import Self

import requests
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.proto.Slider_pb2 import Slider
from streamlit.proto.WidgetStates_pb2 import WidgetState
from websockets import Subprotocol
from websockets.asyncio.client import connect


class Visitor:
    def __init__(self, address: str, page: str, seed: int) -> None:
        self.address, self.page, self.random = address, page, random.Random(seed)
        self.sliders: dict[str, Slider] = {}  # by label, as first seen
        self.uploader = self.session = self.page_hash = ""
        self.errors = 0

    async def __aenter__(self) -> Self:
        stream = f"ws{self.address.removeprefix('http')}/_stcore/stream"
        self.socket = await connect(
            stream, subprotocols=[Subprotocol("streamlit")], max_size=None, proxy=None
        )
        await self.rerun()
        return self

    async def __aexit__(self, *error: object) -> None:
        await self.socket.close()

    async def move_a_slider(self) -> float:
        """Any slider but the number of rows, to within two notches of where it began."""
        slider = self.random.choice([s for label, s in self.sliders.items() if label != "Rows"])
        value = slider.default[0] + slider.step * self.random.choice([-2, -1, 1, 2])
        value = round(min(max(value, slider.min), slider.max), 6)
        state = WidgetState(id=slider.id)
        if slider.options:
            state.string_array_value.data.append(slider.options[int(value)])
        else:
            state.double_array_value.data.append(value)
        return await self.rerun(state)

    async def upload(self, data: bytes) -> float:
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
        return await self.rerun(state)

    async def rerun(self, *changed: WidgetState) -> float:
        """Seconds until the whole page has arrived."""
        message = BackMsg()
        message.rerun_script.page_name = self.page
        message.rerun_script.page_script_hash = self.page_hash
        message.rerun_script.widget_states.widgets.extend(changed)
        start = time.perf_counter()
        await self.socket.send(message.SerializeToString())
        while (await self._until("script_finished")).script_finished:
            pass  # a run that ended early is followed by another
        return time.perf_counter() - start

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
            element = message.delta.new_element
            self.session = message.new_session.initialize.session_id or self.session
            self.page_hash = message.navigation.page_script_hash or self.page_hash
            self.uploader = self.uploader or element.file_uploader.id
            self.errors += element.HasField("exception")
            if element.HasField("slider"):
                self.sliders.setdefault(element.slider.label, element.slider)
            if message.HasField(kind):
                return message
