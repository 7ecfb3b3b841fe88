"""Times and amounts as people say them."""


def clock(seconds: float) -> str:
    minutes, second = divmod(max(int(seconds), 0), 60)
    hour, minute = divmod(minutes, 60)
    return f"{hour}:{minute:02}:{second:02}" if hour else f"{minute}:{second:02}"


def length_of_time(seconds: float) -> str:
    if seconds < 9.95:
        return f"{seconds:.1f} s"
    if (whole := round(seconds)) < 120:
        return f"{whole} s"
    if whole < 3600:
        return f"{whole // 60} min {whole % 60} s"
    return f"{whole // 3600} h {whole % 3600 // 60} min"


def distance(metres: float) -> str:
    if metres < 0.995:
        return f"{100 * metres:.1f} cm" if metres < 0.1 else f"{100 * metres:.0f} cm"
    if metres < 1000:
        return f"{metres:.1f} m" if metres < 100 else f"{metres:.0f} m"
    return f"{metres / 1000:.2f} km"


def sentence(text: str) -> str:
    return text[:1].upper() + text[1:].rstrip(".") + "."
