"""OpenAI's protocol, through the official client."""

import openai
import pytest


@pytest.fixture(scope="module")
def client(shop):
    return openai.OpenAI(base_url=shop.url + "v1", api_key="any", max_retries=0)


def user(content):
    return {"role": "user", "content": content}


def reply(client, *messages, **options):
    return client.chat.completions.create(model="shop", messages=messages, **options).choices[0].message.content


def test_the_script_is_the_one_model(client):
    assert [model.id for model in client.models.list()] == [client.models.retrieve("shop").id] == ["shop"]
    with pytest.raises(openai.NotFoundError):
        client.models.retrieve("other")
    with pytest.raises(openai.NotFoundError):
        client.embeddings.create(model="shop", input="hi")


def test_only_the_users_messages_are_replayed(client):
    system, assistant = {"role": "system", "content": "hours"}, {"role": "assistant", "content": None}
    assert reply(client, system, user("when"), assistant, user("1"), temperature=2) == "We are open from 9 to 5."
    assert reply(client, system, user("1")) == "I do not know that."
    assert reply(client, system) == "Welcome to the bike shop."


def test_content_may_come_in_parts(client):
    picture = {"type": "image_url", "image_url": {"url": "data:,"}}
    parts = [{"type": "text", "text": "my name"}, picture, {"type": "text", "text": "is Jo"}]
    assert reply(client, user(parts)) == "Hello, Jo."
    with pytest.raises(openai.BadRequestError, match="no text"):
        reply(client, user([picture]))


def test_a_stream_adds_up_to_the_plain_reply(client):
    options = {"stream": True, "stream_options": {"include_usage": True}}
    *chunks, last = client.chat.completions.create(model="gpt-4", messages=[user("a puncture")], **options)
    assert "".join(chunk.choices[0].delta.content or "" for chunk in chunks) == reply(client, user("a puncture"))
    assert (chunks[0].choices[0].delta.role, chunks[-1].choices[0].finish_reason) == ("assistant", "stop")
    assert (last.choices, last.usage.prompt_tokens) == ([], 2)
    with client.chat.completions.stream(model="shop", messages=[user("hours")]) as stream:
        assert stream.get_final_completion().choices[0].message.content == "We are open from 9 to 5."


def test_a_refused_message_does_not_spoil_the_rest_of_the_talk(client):
    with pytest.raises(openai.APIStatusError) as refused:
        reply(client, user("when"), user("a" * 4_001))
    assert (refused.value.status_code, refused.value.code) == (413, "too_long")
    assert reply(client, user("when"), user("a" * 4_001), user("1")) == "We are open from 9 to 5."


@pytest.mark.parametrize("messages", [[], ["hi"], [{"content": "hi"}], [user(None)], [user(["hi"])], "hi"])
def test_errors_have_openais_shape(client, messages):
    with pytest.raises(openai.BadRequestError) as refused:
        client.chat.completions.create(model="shop", messages=messages)
    assert (refused.value.type, refused.value.code) == ("invalid_request_error", "bad_request")
