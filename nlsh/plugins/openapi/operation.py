"""One operation: its function spec, and the HTTP request that a call makes."""

import json
import os
import re
from base64 import b64encode
from contextlib import suppress
from typing import Any, cast
from urllib.parse import quote, urlencode, urljoin

from nlsh.errors import Failed
from nlsh.messages import t
from nlsh.plan.plan import Effect
from nlsh.plugins.base import AddedTool
from nlsh.plugins.openapi.parameters import Parameter, by_argument, scalar
from nlsh.plugins.web import fetch, without_password
from nlsh.settings import Api
from nlsh.tools.base import Answer, Result, Workspace
from nlsh.tools.schema import Schema, bad_arguments, portable, spec

_FORM, _MULTIPART = "application/x-www-form-urlencoded", "multipart/form-data"


class Operation(AddedTool):
    outbound = True

    def __init__(self, api: Api, document: Any, path: str, method: str) -> None:
        item = document["paths"][path]
        own = item[method]
        self._api, self._path, self._method = api, path, method.upper()
        self.id, self.tags = str(own.get("operationId", "")), list(map(str, own.get("tags", ())))
        self.read_only = self.is_independent = method == "get"
        self.is_effect = not self.read_only
        self._about = str(own.get("summary") or own.get("description") or "").split("\n")[0]
        self._server = _server(api, own.get("servers") or item.get("servers"), document)
        self._scheme = _security_scheme(own, document) if api.auth_variable else None
        body = own.get("requestBody") or {}
        self._media_type = _media_type(body.get("content", {}))
        key = self._scheme and (self._scheme.get("name"), self._scheme.get("in"))
        written = [*item.get("parameters", ()), *own.get("parameters", ())]
        self._parameters = by_argument(
            [p for p in written if (p["name"], p["in"]) != key], has_body=bool(self._media_type)
        )
        self._schema = self._arguments_schema(body)

    def _arguments_schema(self, body: Any) -> Schema:
        properties = {name: parameter.schema for name, parameter in self._parameters.items()}
        required = [name for name, parameter in self._parameters.items() if parameter.required]
        if self._media_type:
            schema = (body["content"][self._media_type] or {}).get("schema")
            properties["body"] = portable(schema) or {"type": "object"}
            required += ["body"] * bool(body.get("required"))
        whole = {"type": "object", "properties": properties, "required": required}
        return {key: value for key, value in whole.items() if value}

    def spec(self) -> dict[str, Any]:
        return spec(self.name, self._about or f"{self._method} {self._path}", self._schema)

    def validate(self, arguments: object) -> dict[str, Any]:
        from jsonschema import Draft202012Validator, SchemaError

        if isinstance(arguments, dict):
            arguments = {
                name: _retyped(value, self._parameters.get(name))
                for name, value in arguments.items()
                if value is not None
            }
        schema: Schema = self._schema | {"additionalProperties": False}
        try:
            Draft202012Validator.check_schema(schema)
        except SchemaError:  # the document is at fault, so the API alone can judge the values
            schema["properties"] = dict.fromkeys(schema["properties"], True)
        errors = Draft202012Validator(schema).iter_errors(cast(Any, arguments))
        faults = [f"{e.json_path.lstrip('$.')} {e.message}" for e in errors]
        if not faults and isinstance(arguments, dict):
            in_path = (name for name, p in self._parameters.items() if p.place == "path")
            if not (empty := [name for name in in_path if arguments[name] in ("", [], {})]):
                return arguments
            faults = [t("{name} is empty", name=name) for name in empty]
        raise bad_arguments(self.name, (fault.strip() for fault in faults))

    def run(self, arguments: dict[str, Any], workspace: Workspace) -> Result:
        url, headers = self._address(arguments)
        key = self._key()
        if self.read_only:
            return Answer(self._send(url, headers, key, None))
        body = arguments.get("body") if self._media_type else None
        shown = [self._method, without_password(url)]
        shown += [f"{name}:{value}" for name, value in headers.items()]
        if body is not None:
            shown.append(json.dumps(body, ensure_ascii=False))
        return Effect(" ".join(shown), lambda: self._send(url, headers, key, body))

    def _address(self, arguments: dict[str, Any]) -> tuple[str, dict[str, str]]:
        if not self._server.startswith(("http://", "https://")):
            raise Failed(
                t("The document for {tool} names no server.", tool=self.name),
                hint=t("Give its `base_url` under `openapi` in the config."),
            )
        path, query, headers = self._path, [], dict[str, str]()
        for name, parameter in self._parameters.items():
            if (value := arguments.get(name)) is None:
                continue
            if parameter.place == "path":
                path = path.replace(f"{{{parameter.name}}}", parameter.segment(value))
            elif parameter.place == "query":
                query += parameter.pairs(value)
            elif parameter.place == "header":
                headers[parameter.name] = parameter.joined(value)
            else:
                _add_cookie(headers, parameter.name, parameter.joined(value))
        return _with_query(self._server.rstrip("/") + path, query), headers

    def _key(self) -> str:
        variable = self._api.auth_variable
        if self._scheme is None or not variable:
            return ""
        key = os.environ.get(variable, "").strip()
        if not (key and key.isprintable()):
            raise Failed(
                t("{tool} needs a key.", tool=self.name),
                hint=t("Put it in the variable {variable}.", variable=variable),
            )
        return key

    def _send(self, url: str, headers: dict[str, str], key: str, body: Any) -> str:
        headers, scheme = dict(headers), self._scheme or {}
        if scheme.get("in") == "query":
            url = _with_query(url, [(scheme["name"], key)])
        elif scheme.get("in") == "cookie":
            _add_cookie(headers, scheme["name"], key)
        elif scheme.get("in") == "header":
            headers[scheme["name"]] = key
        elif str(scheme.get("scheme")).lower() == "basic":
            key = b64encode(key.encode()).decode()
            headers["Authorization"] = f"Basic {key}"
        elif key:
            headers["Authorization"] = f"Bearer {key}"
        content = {} if body is None else self._encoded(body, headers)
        page = fetch(url, self._method, key=key, headers=headers, **content)
        if page.status >= 300:
            raise page.failure()
        return page.text or f"HTTP {page.status}"

    def _encoded(self, body: Any, headers: dict[str, str]) -> dict[str, Any]:
        fields = [
            pair
            for name, value in (body.items() if isinstance(body, dict) else ())
            for pair in Parameter(name, "body", False, {}, "form", True).pairs(value)
        ]
        if self._media_type.startswith(_MULTIPART):
            return {"files": [(name, (None, value)) for name, value in fields]}
        headers["Content-Type"] = self._media_type.replace("*/*", "application/json")
        if self._media_type.startswith(_FORM):
            return {"content": urlencode(fields)}
        return {"content": json.dumps(body) if "json" in headers["Content-Type"] else scalar(body)}


def _server(api: Api, servers: Any, document: Any) -> str:
    if api.base_url:
        return api.base_url
    server = (servers or document.get("servers") or [{"url": "/"}])[0]
    url = re.sub(r"\{(.+?)\}", lambda m: str(server["variables"][m[1]]["default"]), server["url"])
    return urljoin(api.document, url)


def _security_scheme(operation: Any, document: Any) -> dict[str, Any] | None:
    """How the key is sent: as a bearer token if nothing is said. None if it is not wanted."""
    schemes = document.get("components", {}).get("securitySchemes", {})
    wanted = operation.get("security", document.get("security", [schemes]))
    if not wanted:
        return None
    return next((dict(schemes[name]) for names in wanted for name in names if name in schemes), {})


def _media_type(content: Any) -> str:
    best = sorted(content, key=lambda kind: ("json" not in kind, kind != _FORM))
    return str(best[0]) if best else ""


def _retyped(value: Any, parameter: Parameter | None) -> Any:
    """In a URL, 42 and "42" are the same."""
    wanted = parameter.schema.get("type") if parameter else None
    if wanted == "string" and isinstance(value, int | float):
        return scalar(value)
    if wanted in ("integer", "number") and isinstance(value, str):
        with suppress(ValueError):
            return json.loads(value)
    return value


def _with_query(url: str, pairs: list[tuple[str, str]]) -> str:
    query = urlencode(pairs, safe=",", quote_via=quote)
    return url + ("&" if "?" in url else "?") + query if query else url


def _add_cookie(headers: dict[str, str], name: str, value: str) -> None:
    cookie = f"{name}={quote(value, safe=',=+/')}"
    headers["Cookie"] = "; ".join(filter(None, (headers.get("Cookie"), cookie)))
