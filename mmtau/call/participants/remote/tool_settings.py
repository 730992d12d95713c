"""Where the tool server listens, and how an agent reaches it."""

from typing import Annotated

from pydantic import Field

from mmtau.call.participants.remote.http_client import LOOPBACK_HOSTS
from mmtau.inputs.settings import Settings
from mmtau.llm.settings import Address


class ToolServerSettings(Settings):
    """The keys under `params` of any agent that uses mmtau's tools over a network."""

    tool_host: Annotated[str, Field(min_length=1)] = "127.0.0.1"
    tool_port: Annotated[int, Field(ge=0, le=65535)] = 0
    tool_url: Address | None = None
    """The tool server's URL as the agent sees it, if a proxy or a container network is in between.
    """

    def may_be_unreachable_from(self, agent_host: str) -> bool:
        tools_are_local = self.tool_host in LOOPBACK_HOSTS and not self.tool_url
        return tools_are_local and agent_host not in LOOPBACK_HOSTS
