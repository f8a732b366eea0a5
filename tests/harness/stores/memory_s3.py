"""Just enough of S3, in memory, to hold a warehouse."""

from urllib.parse import unquote
from xml.etree import ElementTree

from harness.web import Mock, Request, Response

BUCKET = "lake"


def key_of(location: str) -> str:
    return location.removeprefix(f"s3://{BUCKET}/")


class MemoryS3(Mock):
    """For tests that need a store to be cheap more than faithful. It checks no signature."""

    def __init__(self):
        super().__init__(self.serve)
        self.objects: dict[str, bytes] = {}

    def daemon_settings(self) -> dict:
        keys = {"AWS_ACCESS_KEY_ID": "test", "AWS_SECRET_ACCESS_KEY": "never-checked"}
        storage = [f"s3.endpoint={self.url}", "s3.region=us-east-1", "s3.sts-enabled=false"]
        return {"warehouse": f"s3://{BUCKET}/warehouse", "storage": storage, "env": keys}

    def write(self, location: str, content: bytes):
        self.objects[key_of(location)] = content

    def serve(self, request: Request) -> Response:
        key = unquote(request.path).removeprefix(f"/{BUCKET}").removeprefix("/")
        if request.method == "PUT":
            self.objects[key] = request.body
            return Response()
        if request.method == "DELETE":
            self.objects.pop(key, None)
            return Response(204)
        if "delete" in request.query:
            for named in ElementTree.fromstring(request.body).iterfind(".//{*}Key"):
                self.objects.pop(named.text, None)
            return Response(body="<DeleteResult/>")
        if not key:
            return self._list(request.query["prefix"])
        if key not in self.objects:
            return Response(404, "<Error><Code>NoSuchKey</Code></Error>")
        return self._read(self.objects[key], request.headers["Range"])

    def _list(self, prefix: str) -> Response:
        entries = "".join(
            f"<Contents><Key>{key}</Key><Size>{len(content)}</Size>"
            "<LastModified>2026-01-01T00:00:00.000Z</LastModified></Contents>"
            for key, content in self.objects.items()
            if key.startswith(prefix)
        )
        return Response(
            body=f"<ListBucketResult><IsTruncated>false</IsTruncated>{entries}</ListBucketResult>"
        )

    @staticmethod
    def _read(content: bytes, wanted: str | None) -> Response:
        if not wanted:
            return Response(body=content)
        first, last = map(int, wanted.removeprefix("bytes=").split("-"))
        extent = f"bytes {first}-{min(last, len(content) - 1)}/{len(content)}"
        return Response(206, content[first : last + 1], {"content-range": extent})
