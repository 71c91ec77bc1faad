package outcome

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// Equivalent reports whether two programs did the same on a run: they printed
// the same, and returned the same value or both trapped.
func Equivalent(a, b *Outcome) bool {
	return bytes.Equal(a.Output, b.Output) && bytes.Equal(a.Errors, b.Errors) && bytes.Equal(a.Events, b.Events) && EndAlike(a, b)
}

// EndAlike is Equivalent, whatever was printed.
func EndAlike(a, b *Outcome) bool {
	return a.Conclusive() && a.End == b.End && (a.End == Trapped || a.Value.Equal(b.Value) && leaveAlike(a, b))
}

// leaveAlike reports whether a caller would find the same in the arguments and the result, where both runs say.
func leaveAlike(a, b *Outcome) bool {
	if a.Arguments == nil || b.Arguments == nil {
		return a.Left == b.Left
	}
	return a.Left == b.Left && Digest(append([]Value{a.Value}, a.Arguments...)...) == Digest(append([]Value{b.Value}, b.Arguments...)...)
}

// Identical reports whether two engines did the same with one program: the
// runs are equivalent, and agree on the kind of trap.
func Identical(a, b *Outcome) bool { return Equivalent(a, b) && a.Trap == b.Trap }

// Diverged reports whether two runs are known to differ even though one or
// both were cut short: one printed something that the other cannot print any more.
func Diverged(a, b *Outcome) bool {
	part := func(textA, textB []byte) bool {
		couldReach := func(o *Outcome, text, other []byte) bool {
			return bytes.HasPrefix(other, text) && (!o.Conclusive() || len(text) == len(other))
		}
		return !couldReach(a, textA, textB) && !couldReach(b, textB, textA)
	}
	return part(a.Output, b.Output) || part(a.Errors, b.Errors) || part(a.Events, b.Events)
}

// Difference is the first place where two runs part.
type Difference struct {
	// Line is the line of output, from 1; or 0 if only the endings differ.
	Line int `json:"line"`
	// OnStderr is set if the line is one of standard error.
	OnStderr bool `json:"on_stderr,omitempty"`
	// InEvents is set if it is the number of an event.
	InEvents bool   `json:"in_events,omitempty"`
	Expected string `json:"expected"`
	Actual   string `json:"actual"`
}

// FirstDifference finds where actual parts from expected.
func FirstDifference(expected, actual *Outcome) Difference {
	switch {
	case !bytes.Equal(expected.Output, actual.Output):
		return firstInOutput(expected, actual)
	case !bytes.Equal(expected.Errors, actual.Errors):
		want, got := *expected, *actual
		want.Output, got.Output = want.Errors, got.Errors
		difference := firstInOutput(&want, &got)
		difference.OnStderr = true
		return difference
	case !bytes.Equal(expected.Events, actual.Events):
		return firstInEvents(expected, actual)
	case expected.Ending() == actual.Ending() && expected.Left != actual.Left:
		leaves := func(o *Outcome) string { return o.Ending() + ", and left " + cmp.Or(o.Left, "nothing") }
		return Difference{Expected: leaves(expected), Actual: leaves(actual)}
	case expected.Ending() == actual.Ending() && !leaveAlike(expected, actual):
		leaves := func(o *Outcome) string { return o.Ending() + ", and left in its arguments " + listed(o.Arguments) }
		return Difference{Expected: leaves(expected), Actual: leaves(actual)}
	}
	return Difference{Expected: expected.Ending(), Actual: actual.Ending()}
}

func firstInEvents(expected, actual *Outcome) Difference {
	events := func(o *Outcome) []string {
		return append(slices.Collect(strings.Lines(string(o.Events))), "no more events; "+o.Ending())
	}
	want, got, at := events(expected), events(actual), 0
	for at < min(len(want), len(got))-1 && want[at] == got[at] {
		at++
	}
	return Difference{Line: at + 1, InEvents: true, Expected: strings.TrimSpace(want[at]), Actual: strings.TrimSpace(got[at])}
}

func firstInOutput(expected, actual *Outcome) Difference {
	at := 0
	for at < min(len(expected.Output), len(actual.Output)) && expected.Output[at] == actual.Output[at] {
		at++
	}
	start := bytes.LastIndexByte(expected.Output[:at], '\n') + 1
	return Difference{
		Line:     bytes.Count(expected.Output[:start], []byte("\n")) + 1,
		Expected: expected.lineAround(start, at),
		Actual:   actual.lineAround(start, at),
	}
}

// lineAround shows the line that begins at start, cut down to the part near at.
func (o *Outcome) lineAround(start, at int) string {
	if start >= len(o.Output) {
		return "no more output; " + o.Ending()
	}
	from := max(start, at-shownBytes/4)
	line, _, _ := bytes.Cut(o.Output[from:], []byte("\n"))
	text := string(line[:min(len(line), shownBytes)])
	if from > start {
		text = "…" + text
	}
	if len(line) > shownBytes {
		text += "…"
	}
	return fmt.Sprintf("printed %q", strings.ToValidUTF8(text, ""))
}

func (d Difference) String() string {
	place := "in how it ends"
	if d.InEvents {
		place = fmt.Sprintf("at event %d", d.Line)
	} else if d.OnStderr {
		place = fmt.Sprintf("at line %d of standard error", d.Line)
	} else if d.Line > 0 {
		place = fmt.Sprintf("at line %d of the output", d.Line)
	}
	return fmt.Sprintf("%s\n  expected: %s\n  actual:   %s", place, d.Expected, d.Actual)
}

// CountDifferences counts the lines of output that differ, and the ending if that does.
func CountDifferences(expected, actual *Outcome) int {
	want, got := bytes.Split(expected.Output, []byte("\n")), bytes.Split(actual.Output, []byte("\n"))
	count := 0
	for i := range max(len(want), len(got)) {
		if i >= min(len(want), len(got)) || !bytes.Equal(want[i], got[i]) {
			count++
		}
	}
	if !EndAlike(expected, actual) || !bytes.Equal(expected.Errors, actual.Errors) {
		count++
	}
	return count
}
