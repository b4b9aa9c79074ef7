"""The page on which to try the API. Its addresses are relative, so that it works under a proxy's prefix."""

from fastapi import APIRouter, Request
from fastapi.openapi.docs import get_swagger_ui_html
from fastapi.responses import HTMLResponse, JSONResponse

router = APIRouter(include_in_schema=False)

FILES = "/docs/files"


@router.get("/docs")
async def get_api_page() -> HTMLResponse:
    return get_swagger_ui_html(
        openapi_url="docs/openapi.json",
        title="API · bayesd",
        swagger_js_url=f".{FILES}/swagger-ui-bundle.js",
        swagger_css_url=f".{FILES}/swagger-ui.css",
        swagger_favicon_url="dashboard/icon.svg",
        swagger_ui_parameters={"validatorUrl": None, "defaultModelsExpandDepth": 0},
    )


@router.get("/docs/openapi.json")
def get_description(request: Request) -> JSONResponse:
    """With a server relative to this address, or the page would send its requests to the host's root."""
    return JSONResponse(request.app.openapi() | {"servers": [{"url": ".."}]})
