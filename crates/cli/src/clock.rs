//! Times as the user types and reads them, in their own time zone.

use std::time::Duration;

use jiff::tz::TimeZone;
use jiff::{Timestamp, ZonedDateTime, civil};
use sereno_protocol::{ErrorCode, OrFail, Result, Time};

use crate::messages::{CommonText, Doing, ValueHint};

pub fn span(text: &str) -> Result<Duration, String> {
    sereno_host::parse_span(text).ok_or_else(|| ValueHint::Span.to_string())
}

pub fn time_of_day(text: &str) -> Result<civil::Time, String> {
    civil::Time::strptime("%H:%M", text).map_err(|_| ValueHint::TimeOfDay.to_string())
}

/// The first moment later than `after` at which the clock shows `time`.
pub fn next(time: civil::Time, after: Time) -> Result<Time> {
    next_in_zone(time, &local(after)).or_fail(ErrorCode::BadInput, Doing::FindNext { time: &time.to_string() })
}

fn next_in_zone(time: civil::Time, after: &ZonedDateTime) -> Result<Time, jiff::Error> {
    let on = |day: civil::Date| day.to_datetime(time).to_zoned_datetime(after.time_zone().clone());
    let today = on(after.date())?;
    let next = if today > *after { today } else { on(after.date().tomorrow()?)? };
    Ok(Time(next.timestamp().as_millisecond()))
}

/// With the date, unless it is today's.
pub fn moment(time: Time) -> String {
    let time = local(time);
    let is_today = time.date() == ZonedDateTime::now().date();
    time.strftime(&if is_today { "%H:%M".to_owned() } else { CommonText::DateFormat.to_string() }).to_string()
}

/// In its two largest units, such as `2h 5m` or `40s`.
pub fn length(span: Duration) -> String {
    let seconds = span.as_secs();
    match (seconds / 3600, seconds / 60 % 60, seconds % 60) {
        (0, 0, seconds) => format!("{seconds}s"),
        (0, minutes, 0) => format!("{minutes}m"),
        (0, minutes, seconds) => format!("{minutes}m {seconds}s"),
        (hours, 0, _) => format!("{hours}h"),
        (hours, minutes, _) => format!("{hours}h {minutes}m"),
    }
}

/// Such as `23:00 (in 2h 5m)`.
pub fn countdown(to: Time) -> String {
    CommonText::Countdown { time: &moment(to), left: &length(to.since(Time::now())) }.to_string()
}

pub fn to_the_second(time: Time) -> String {
    local(time).strftime("%H:%M:%S").to_string()
}

fn local(time: Time) -> ZonedDateTime {
    Timestamp::from_millisecond(time.0).unwrap_or(Timestamp::MAX).to_zoned_datetime(TimeZone::system())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn hours_until(time: &str, from: civil::DateTime) -> f64 {
        let from = from.to_zoned_datetime(TimeZone::posix("CET-1CEST,M3.5.0,M10.5.0/3").unwrap()).unwrap();
        let next = next_in_zone(time_of_day(time).unwrap(), &from).unwrap();
        (next.0 - from.timestamp().as_millisecond()) as f64 / 3_600_000.0
    }

    #[test]
    fn a_time_of_day_means_its_next_occurrence_on_the_users_clock() {
        assert_eq!(hours_until("23:30", civil::date(2026, 1, 10).at(23, 0, 0, 0)), 0.5);
        assert_eq!(hours_until("7:00", civil::date(2026, 1, 10).at(23, 0, 0, 0)), 8.0);
        assert_eq!(hours_until("07:00", civil::date(2026, 3, 28).at(23, 0, 0, 0)), 7.0, "the clocks go forward");
    }

    #[test]
    fn a_span_needs_a_unit_and_a_length() {
        assert_eq!(span("1h30m"), Ok(Duration::from_secs(5400)));
        assert_eq!(span("1d"), Ok(Duration::from_secs(86_400)));
        for wrong in ["6", "0s", "-1h", "soon", ""] {
            assert!(span(wrong).is_err(), "{wrong}");
        }
    }
}
