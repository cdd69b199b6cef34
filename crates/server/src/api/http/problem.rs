use axum::{
    Json,
    http::{HeaderValue, StatusCode, header},
    response::{IntoResponse, Response},
};
use deepsix_protocol::{ErrorCode, Fault, http::Problem};

use crate::base::metrics::count_error;

pub type ApiResult<T> = Result<T, ApiError>;

/// A fault on its way out as `application/problem+json`.
pub struct ApiError(pub Fault);

impl<E: Into<Fault>> From<E> for ApiError {
    fn from(error: E) -> ApiError {
        ApiError(error.into())
    }
}

fn status(code: ErrorCode) -> StatusCode {
    match code {
        ErrorCode::Unauthorized | ErrorCode::BadCredentials => StatusCode::UNAUTHORIZED,
        ErrorCode::Banned | ErrorCode::Forbidden | ErrorCode::SignUpClosed => StatusCode::FORBIDDEN,
        ErrorCode::NotFound => StatusCode::NOT_FOUND,
        ErrorCode::MethodNotAllowed => StatusCode::METHOD_NOT_ALLOWED,
        ErrorCode::NameTaken
        | ErrorCode::AlreadyRegistered
        | ErrorCode::Busy
        | ErrorCode::LimitReached
        | ErrorCode::NotEnded
        | ErrorCode::WrongPhase => StatusCode::CONFLICT,
        ErrorCode::TooLarge => StatusCode::PAYLOAD_TOO_LARGE,
        ErrorCode::RateLimited => StatusCode::TOO_MANY_REQUESTS,
        ErrorCode::Unavailable => StatusCode::SERVICE_UNAVAILABLE,
        _ => StatusCode::BAD_REQUEST,
    }
}

impl IntoResponse for ApiError {
    fn into_response(self) -> Response {
        count_error(self.0.code);
        self.uncounted()
    }
}

impl ApiError {
    /// The response, left out of the metrics.
    pub fn uncounted(self) -> Response {
        let Fault { code, message, retry_after_ms, reason, params, .. } = self.0;
        let status = status(code);
        let mut problem =
            Problem::new(status.canonical_reason().unwrap_or_default().into(), status.as_u16(), code, message);
        problem.reason = reason;
        problem.params = params;
        let mut response =
            (status, [(header::CONTENT_TYPE, "application/problem+json")], Json(problem)).into_response();
        if let Some(wait_ms) = retry_after_ms {
            response.headers_mut().insert(header::RETRY_AFTER, wait_ms.div_ceil(1000).into());
        }
        if status == StatusCode::UNAUTHORIZED {
            response.headers_mut().insert(header::WWW_AUTHENTICATE, HeaderValue::from_static("Bearer"));
        }
        // The rest of the body won't be read, so no request can follow it.
        if status == StatusCode::PAYLOAD_TOO_LARGE {
            response.headers_mut().insert(header::CONNECTION, HeaderValue::from_static("close"));
        }
        response
    }
}
