from .archives import fetch_spending as fetch_spending
from .call_files import CallFiles as CallFiles, CallRound as CallRound
from .clients import Client as Client
from .dispatch import Dispatcher as Dispatcher
from .json_replies import read_json as read_json
from .options import ModelOptions as ModelOptions
from .requests import BadReply as BadReply, Reply as Reply, Request as Request
from .tokens import LIKELY_IMAGE_TOKENS as LIKELY_IMAGE_TOKENS, prompt_tokens as prompt_tokens
from .usage import Plan as Plan, Usage as Usage, total_cost as total_cost, total_plan as total_plan
