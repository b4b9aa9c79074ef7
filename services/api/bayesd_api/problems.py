"""Every failure, as `application/problem+json`."""

from collections.abc import Mapping

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from bayesd.errors import BayesdError
from bayesd.platform.refusals import problem_of
from bayesd.schemas.problems import Problem
from bayesd_api.validation import explain

MEDIA_TYPE = "application/problem+json"
_HEADERS = {401: {"WWW-Authenticate": "Bearer"}, 429: {"Retry-After": "1"}, 503: {"Retry-After": "1"}}
_ROUTING = {404: "There is no such route.", 405: "This route does not take that method."}


class ProblemError(HTTPException):
    """A problem with a status of its own. FastAPI lets only this kind of error out of reading a body."""

    def __init__(self, problem: Problem) -> None:
        super().__init__(problem.status)
        self.problem = problem


def refusal(status: int, code: str, detail: str, hint: str | None = None) -> ProblemError:
    return ProblemError(Problem.of(BayesdError(code, detail, hint=hint), status))


def problem_response(problem: Problem, headers: Mapping[str, str] | None = None) -> Response:
    headers = {**_HEADERS.get(problem.status, {}), **(headers or {})}
    return Response(problem.model_dump_json(), problem.status, headers, MEDIA_TYPE)


def handle_errors(app: FastAPI) -> None:
    @app.exception_handler(BayesdError)
    async def own(request: Request, error: BayesdError) -> Response:
        request.state.error = error
        return problem_response(problem_of(error))

    @app.exception_handler(HTTPException)
    async def of_http(request: Request, error: HTTPException) -> Response:
        if isinstance(error, ProblemError):
            return problem_response(error.problem)
        code = {404: "not_found", 405: "method_not_allowed"}.get(error.status_code, "bad_request")
        cause = BayesdError(code, _ROUTING.get(error.status_code, error.detail))
        return problem_response(Problem.of(cause, error.status_code), error.headers)

    @app.exception_handler(RequestValidationError)
    def of_validation(request: Request, error: RequestValidationError) -> Response:
        if isinstance(error.body, bytes):
            not_json = refusal(
                415, "not_json", "The body must be JSON.", "Send Content-Type: application/json."
            )
            return problem_response(not_json.problem)
        return problem_response(problem_of(explain(request, error)))

    @app.exception_handler(ClientDisconnect)
    async def of_disconnect(request: Request, error: ClientDisconnect) -> Response:
        return problem_response(
            refusal(400, "body_incomplete", "The body was cut short, or its sender left.").problem
        )
