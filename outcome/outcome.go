// Package outcome describes what a run of a MIR program produced, and says
// when two runs agree. Every engine reports in these terms.
package outcome

import (
	"fmt"
	"math"

	"github.com/prepcheck/prepcheck/mir"
)

// End is the way a run ended.
type End uint8

// The ways to end. All but Returned and Trapped leave the run inconclusive.
const (
	// Unavailable means that the engine could not run the program: it has no
	// entry function, or there is no C compiler. It is the zero End, so that an
	// Outcome that nobody filled in agrees with nothing.
	Unavailable End = iota
	Returned
	Trapped
	StepLimit
	MemoryLimit
	OutputLimit
	// Interrupted means that the run's context was cancelled or ran out of time.
	Interrupted
	// Unsupported means that the run reached something with no defined meaning.
	Unsupported
	// Faulted means that the engine itself broke: its code did not compile, or crashed.
	Faulted
	// Exited means that someone else's runner ended, and only its exit status is known.
	Exited
)

// Trap is the kind of a trap.
type Trap uint8

// The kinds of trap.
const (
	NoTrap     Trap = iota
	TrapDivide      // a zero divisor, or MIN by -1
	TrapDepth       // calls past MaxCallDepth, or the text of an array that contains itself
	TrapMethod      // no such method, or arguments that do not fit it
	TrapExtern      // the same for an extern, and panic
	TrapType        // all else: a method on null, or a value out of range
)

func (t Trap) String() string {
	return [...]string{"none", "divide", "depth", "method", "extern", "type"}[t]
}

// MaxCallDepth is the number of calls that may be active, the entry function's included.
const MaxCallDepth = 1024

// Outcome is what a run printed and how it ended.
type Outcome struct {
	// Output is what was printed, unless Setup.Stdout took it.
	Output []byte
	// Errors is what was printed to standard error, unless Setup.Stderr took it.
	Errors []byte
	// Events has a line for each event; see Setup.MakeUp.
	Events []byte
	End    End
	// Value is set when End is Returned.
	Value Value
	// Arguments is what the entry's arguments hold once it has returned, if the run was asked for that.
	Arguments []Value
	// Left describes what else a run that returned has left for others to read: the objects
	// that its events were given and, if Arguments was asked for, the variables that it set.
	Left string
	// Trap is set when End is Trapped.
	Trap Trap
	// Detail says more about any other end than Returned, such as the name of
	// what is unsupported. It takes no part in comparisons.
	Detail string
	// Trace is where a run that did not return stopped, and then each call that
	// led there, if the engine knows. It takes no part in comparisons either.
	Trace []Place
	// Ran lists the lines of source that the run reached, if the engine was asked to note them.
	Ran []mir.Source
}

// Conclusive reports whether the program ran to its own end.
func (o *Outcome) Conclusive() bool { return o.End == Returned || o.End == Trapped }

// ExitCode is the status that a conclusive run exits with as a process.
func (o *Outcome) ExitCode() int {
	switch {
	case o.End == Trapped:
		return 1
	case o.Value.Type == mir.TypeInt || o.Value.Type == mir.TypeBool:
		return int(uint8(o.Value.Bits))
	case o.Value.Type == mir.TypeFloat:
		return int(uint8(truncate(o.Value.Float())))
	}
	return 0
}

// truncate turns a float into an int as Rust does: NaN is 0, and what is too large sticks at the ends.
func truncate(x float64) int64 {
	switch {
	case math.IsNaN(x):
		return 0
	case x >= math.MaxInt64:
		return math.MaxInt64
	case x <= math.MinInt64:
		return math.MinInt64
	}
	return int64(x)
}

// Ending says in a few words how the run ended.
func (o *Outcome) Ending() string {
	var text string
	switch o.End {
	case Returned:
		return "returned " + o.Value.String()
	case Trapped:
		text = fmt.Sprintf("trapped (%s)", o.Trap)
	case StepLimit:
		text = "reached the step limit (--max-steps)"
	case MemoryLimit:
		text = "reached the memory limit (--max-memory)"
	case OutputLimit:
		text = "reached the output limit (--max-output)"
	case Interrupted:
		text = "was interrupted"
	case Unsupported:
		text = "reached something unsupported"
	case Exited:
		return "ended with " + o.Detail
	case Faulted:
		text = "broke the engine"
	case Unavailable:
		text = "could not be run"
	}
	if o.Detail != "" {
		text += ": " + o.Detail
	}
	return text
}
