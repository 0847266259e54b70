"""The Bot API methods."""

import asyncio
import json
import math
import re
import time
from typing import Any

from aiohttp import web
from yarl import URL

from tests.rig.base import File, Json, Refusal, User, now, read_body, require, respond
from tests.rig.fake_telegram.text import formatted, keyboard
from tests.rig.fake_telegram.world import Chat, Message, World, user_json
from tests.rig.media import check_photo, check_voice

JSON_FIELDS = {"allowed_updates", "caption_entities", "commands", "entities", "reply_markup", "reply_parameters"}
JSON_FIELDS |= {"ephemeral_message_parameters"}
PREFIX = {400: "Bad Request: ", 403: "Forbidden: ", 409: "Conflict: "}
ADMIN_RIGHTS = (
    "be_edited manage_chat delete_messages manage_video_chats restrict_members promote_members change_info "
    "invite_users post_stories edit_stories delete_stories send_welcome_messages manage_topics"
)


async def serve(w: World, request: web.Request) -> web.Response:
    prefix, _, method = request.path.rpartition("/")
    try:
        fields, files = await read_body(request)
        require(prefix == f"/bot{w.token}", "auth", "Unauthorized", 401)
        p = {**request.query, **fields, **files}
        p |= {k: json.loads(v) for k, v in p.items() if k in JSON_FIELDS and isinstance(v, str)}
        result = await get_updates(w, p) if method.lower() == "getupdates" else call(w, method.lower(), p)
        return respond({"ok": True, "result": result.json() if isinstance(result, Message) else result})
    except (Refusal, LookupError, TypeError, ValueError, AttributeError) as error:
        refusal = error if isinstance(error, Refusal) else Refusal("malformed", repr(error))
    w.flag(refusal.rule, refusal.detail, method)
    data = {"ok": False, "error_code": refusal.status, "description": PREFIX.get(refusal.status, "") + refusal.detail}
    if wait := math.ceil(refusal.retry_after):
        data.update(description=f"Too Many Requests: retry after {wait}", parameters={"retry_after": wait})
    return respond(data, refusal.status)


async def get_updates(w: World, p: Json) -> list[Json]:
    require(not w.webhook, "conflict", "can't use getUpdates method while webhook is active", 409)
    w.allowed_updates, offset = p.get("allowed_updates", w.allowed_updates), int(p.get("offset", 0))
    w.updates = w.updates[offset:] if offset < 0 else [u for u in w.updates if u["update_id"] >= offset]
    w.polls = turn = w.polls + 1
    deadline = now() + int(p.get("timeout", 0))
    while not w.updates and now() < deadline:
        await asyncio.sleep(0.005)
        require(w.polls == turn and not w.webhook, "conflict", "terminated by other getUpdates request", 409)
    return w.updates[: min(int(p.get("limit", 100)), 100)]


def call(w: World, method: str, p: Json) -> Any:
    match method:
        case "getme":
            return user_json(w.bot) | dict(can_join_groups=True, can_read_all_group_messages=not w.privacy_mode)
        case "setwebhook" | "deletewebhook":
            if p.get("url"):
                require(URL(p["url"]).host == "127.0.0.1", "webhook_url", "the rig delivers to 127.0.0.1 only")
                legal = re.fullmatch(r"[\w-]{1,256}", p.get("secret_token", "-"), re.ASCII)
                require(legal, "secret_token", "secret token contains unallowed characters")
            w.allowed_updates = p.get("allowed_updates", w.allowed_updates)
            w.updates = [] if str(p.get("drop_pending_updates")).lower() in ("1", "true") else w.updates
            w.set_webhook(p if p.get("url") else {})
        case "getwebhookinfo":
            return dict(url=w.webhook.get("url", ""), has_custom_certificate=False, pending_update_count=len(w.updates))
        case "setmycommands" | "deletemycommands" | "getmycommands":
            scope, items = f"{p.get('scope', '')}{p.get('language_code', '')}", p.get("commands", [])
            require(re.fullmatch("([a-z]{2})?", p.get("language_code", "")), "command", "LANG_CODE_INVALID")
            if method == "getmycommands":
                return w.commands.get(scope, [])
            require(len(items) <= 100, "command", "BOT_COMMANDS_TOO_MUCH")
            for item in items:
                require(re.fullmatch(r"[a-z0-9_]{1,32}", item["command"]), "command", "BOT_COMMAND_INVALID")
                require(1 <= len(item["description"].strip()) <= 256, "command", "BOT_COMMAND_DESCRIPTION_INVALID")
            w.commands[scope] = items
        case "setmydescription":
            require(len(p.get("description", "")) <= 512, "text_length", "BOT_DESCRIPTION_INVALID")
        case "setmyshortdescription":
            require(len(p.get("short_description", "")) <= 120, "text_length", "BOT_SHARETEXT_INVALID")
        case "sendmessage" | "sendphoto" | "senddocument" | "sendvoice":
            return send(w, p, method.removeprefix("send"))
        case "editmessagetext" | "editmessagecaption" | "editmessagereplymarkup":
            return edit(w, p, method.removeprefix("editmessage"))
        case "editephemeralmessagetext":
            message = w.messages.get((find_chat(w, p).id, int(p["ephemeral_message_id"])))
            theirs = message and message.receiver and message.receiver.id == int(p["receiver_user_id"])
            require(theirs, "unknown_message", "message to edit not found")
            rewrite(w, p, message, "text")
        case "deletemessage":
            message = find_message(w, p, p["message_id"], "delete")
            require(message.author == w.bot or w.is_admin(message.chat), "permissions", "message can't be deleted")
            require(time.time() - message.extra["date"] < 48 * 3600, "too_old", "message can't be deleted for everyone")
            w.remove(message)
        case "sendmessagedraft":
            chat, text = find_chat(w, p), formatted(p).get("text", "")
            require(chat.id > 0 and int(p.get("draft_id", 0)), "draft", "drafts need a private chat and a draft_id")
            w.throttle(chat, "draft")
            chat.drafts.append((now(), text))
            chat.stoppable_draft = int(p["draft_id"]) if str(p.get("can_stop")).lower() == "true" else 0
        case "sendchataction":
            legal = re.fullmatch(r"typing|choose_sticker|find_location|(upload|record)_\w+", p["action"])
            require(legal, "malformed", "wrong parameter action in request")
            find_chat(w, p).typing.append(now())
        case "getfile":
            size = len(find_file(w, key := p["file_id"]).data)
            require(size <= w.limits.download_bytes, "download_size", "file is too big")
            return dict(file_id=key, file_unique_id=key[:8], file_size=size, file_path=f"files/{key}")
        case "answercallbackquery":
            asked, answer = w.queries.get(p["callback_query_id"], (-math.inf, {}))
            open_ = not answer and now() - asked <= w.limits.callback_seconds
            require(open_, "late_ack", "query is too old and response timeout expired or query ID is invalid")
            require(len(p.get("text", "")) <= 200, "text_length", "MESSAGE_TOO_LONG")
            answer.update(p)
        case "createforumtopic":
            group = find_chat(w, p)
            require(group.forum, "not_a_forum", "the chat is not a forum")
            require(w.is_admin(group), "permissions", "not enough rights to create a topic")
            require(1 <= len(p["name"]) <= 128, "text_length", "TOPIC_TITLE_INVALID")
            return dict(
                message_thread_id=w.topic(group, p["name"], w.bot).thread_id, name=p["name"], icon_color=0x6FB9F0
            )
        case "getchatmember":
            members = find_chat(w, p).members
            user = next((u for u in members if u.id == int(p["user_id"])), User(int(p["user_id"]), "Stranger"))
            status = members.get(user, "left")
            rights = {f"can_{right}": True for right in ADMIN_RIGHTS.split() if status == "administrator"}
            return dict(status=status, user=user_json(user), is_anonymous=False, **rights)
        case _:
            raise Refusal("unmodelled", "Not Found: the rig does not model this method", 404)
    return True


def find_chat(w: World, p: Json) -> Chat:
    require(group := w.chats.get((int(p["chat_id"]), 0)), "unknown_chat", "chat not found")
    require(group and not group.blocked, "blocked", "bot was blocked by the user", 403)
    key = int(p["chat_id"]), int(p.get("message_thread_id") or 0)
    require(key in w.chats, "unknown_chat", "message thread not found")
    return w.chats[key]


def find_message(w: World, p: Json, message_id: str | int, verb: str) -> Message:
    key = find_chat(w, p).id, int(message_id)
    require(key in w.messages and not w.messages[key].receiver, "unknown_message", f"message to {verb} not found")
    return w.messages[key]


def find_file(w: World, key: str) -> File:
    require(key in w.files, "unknown_file", "wrong file identifier (the rig fetches no URLs)")
    return w.files[key]


def send(w: World, p: Json, kind: str) -> Message:
    chat, parent, file = find_chat(w, p), None, p.get(kind)
    body = formatted(p, "text" if kind == "message" else "caption") | keyboard(p)
    if kind == "message":
        require("text" in body, "empty_message", "message text is empty")
    else:
        file = file if isinstance(file, File) else p.get(p[kind].removeprefix("attach://")) or find_file(w, p[kind])
        most = 10 << 20 if kind == "photo" else w.limits.upload_bytes
        require(len(file.data) <= most, "upload_size", "Request Entity Too Large", 413)
        if check := {"photo": check_photo, "voice": check_voice}.get(kind):
            check(file)
    reply = p.get("reply_parameters") or p | {"message_id": p.get("reply_to_message_id")}
    optional = str(reply.get("allow_sending_without_reply")).lower() == "true"
    if (target := reply["message_id"]) and (not optional or (chat.id, int(target)) in w.messages):
        parent = find_message(w, p, target, "be replied")
        chat = chat if chat.thread_id else parent.chat
    receiver = None
    if ephemeral := p.get("ephemeral_message_parameters"):
        allowed = chat.id < 0 and (w.is_admin(chat) or ephemeral.get("callback_query_id") in w.queries)
        receiver = next((user for user in chat.members if user.id == ephemeral["receiver_user_id"]), None)
        require(allowed and receiver, "ephemeral", "can't send an ephemeral message here")
    w.throttle(chat)
    message = w.post(chat, w.bot, body, parent)
    message.receiver = receiver
    if file:
        w.attach(message, kind, file)
    return message


def edit(w: World, p: Json, part: str) -> Message:
    return rewrite(w, p, find_message(w, p, p["message_id"], "edit"), part)


def rewrite(w: World, p: Json, message: Message, part: str) -> Message:
    require(message.author == w.bot, "not_author", "message can't be edited")
    body = {k: v for k, v in message.body.items() if k != "reply_markup"}
    if part != "replymarkup":
        require(bool(message.files) == (part == "caption"), "edit_kind", f"there is no {part} in the message to edit")
        body = formatted(p, part)
        require(body or part == "caption", "empty_message", "message text is empty")
    body |= keyboard(p)
    w.throttle(message.chat)
    require(body != message.body, "not_modified", "message is not modified")
    message.write(body)
    return message
