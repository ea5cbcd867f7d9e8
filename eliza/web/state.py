"""A talk between two requests: a sealed string that the client holds, so that the server keeps nothing."""

import hashlib
import json
import os
from base64 import urlsafe_b64decode, urlsafe_b64encode
from typing import NamedTuple

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESGCM

from eliza import Conversation, ElizaError, Script
from eliza.serving import Refusal

MAX_STATE = 128_000  # characters
MAX_SAVED = MAX_STATE * 3 // 4 - 200  # bytes of a conversation's JSON that fit in one, after base64 and the seal

_VERSION = "1."
_NONCE = 12  # bytes


class Talk(NamedTuple):
    """`id` and the count of `turns` let the log keep a talk's turns together. They say nothing of the visitor."""

    id: str
    turns: int
    conversation: Conversation

    @classmethod
    def start(cls, script: Script) -> "Talk":
        return cls(os.urandom(12).hex(), 0, Conversation(script))


class Seal:
    """Signs a state, and encrypts it too: a conversation names the script's keywords and holds replies yet to come."""

    def __init__(self, secret: str) -> None:
        keys = hashlib.pbkdf2_hmac("sha512", os.fsencode(secret), b"eliza serve", 50_000)
        self._cipher = AESGCM(keys[:32])
        self.owner_token = keys[32:48].hex()  # the same for all the copies that share a secret

    def close(self, talk: Talk) -> str:
        nonce, plain = os.urandom(_NONCE), f"{talk.id} {talk.turns} {saved(talk.conversation)}"
        return _spelled(nonce + self._cipher.encrypt(nonce, plain.encode(), None))

    def open(self, state: str, script: Script) -> Talk:
        if len(state) > MAX_STATE:
            raise Refusal("state_too_long", f"the state is longer than the limit of {MAX_STATE:,} characters")
        try:
            sealed = urlsafe_b64decode(state.removeprefix(_VERSION))
            if _spelled(sealed) != state:  # the decoder passes over stray characters
                raise InvalidTag
            name, turns, text = self._cipher.decrypt(sealed[:_NONCE], sealed[_NONCE:], None).decode().split(" ", 2)
            return Talk(name, int(turns), Conversation.from_json(script, text))
        except (InvalidTag, ValueError, ElizaError) as error:
            cause = "the state is damaged, or was made with another ELIZA_SECRET. Leave it out to start afresh"
            raise Refusal("bad_state", cause) from error


def saved(conversation: Conversation) -> str:
    """Its JSON, less the newest memories if there are more than a state can carry."""
    text = conversation.to_json()
    if (excess := len(text.encode()) - MAX_SAVED) <= 0:
        return text
    values = json.loads(text)
    while excess > 0 and values["memories"]:
        excess -= len(json.dumps(values["memories"].pop()))
    return json.dumps(values)


def _spelled(sealed: bytes) -> str:
    return _VERSION + urlsafe_b64encode(sealed).decode()
