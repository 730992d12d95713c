# A control, not a real phone line: both parties know that they are on a call, and every word arrives.
description: Spoken style, with nothing misheard.
perfect: true
