package corpus

import (
	"cmp"
	"strings"
)

// Cause is what findings are folded by. It leaves out what is particular to a program, so that
// findings of one bug tend to have one cause. It is too coarse to excuse a program: a Signature does that.
type Cause struct {
	Symptom Symptom
	// What and How fill in the symptom, as its comment says.
	What, How string
}

// Symptom is a way in which something goes wrong.
type Symptom uint8

// The symptoms.
const (
	Worded        Symptom = iota // read from a file, where What is the sentence
	BrokenRule                   // What is the rule of SSA
	Crashed                      // What is the message, and How the constructs of the program, if the message says nothing
	NoAnswer                     // What is the tool
	Endless                      //
	Costly                       //
	WrongValue                   // What is the instruction, and How what took its place
	DroppedTrap                  // What is the instruction
	AddedTrap                    //
	OtherPath                    // all that can be said of a large program
	Removed                      // What lists the instructions
	Added                        // the same
	Moved                        // the same
	Rewired                      // the same
	Reordered                    //
	Overlooked                   // What is the missed call, or the way of its receiver
	Constructs                   // What lists those of a shrunk program, and is empty for a large one
	BadRewrite                   // What is a pass, and How its rule
	HelperDiffers                // What lists the waivers
	Benchmark                    // What is its name
	Miscompiled                  // What is the symptom, and How the constructs of the shrunk source
)

// IsVague reports whether unrelated bugs have this cause on programs that are not shrunk.
func (c Cause) IsVague() bool {
	switch c.Symptom {
	case AddedTrap, OtherPath, Endless, Costly, Reordered:
		return true
	default:
		return c == Cause{Symptom: Constructs}
	}
}

const benchmarkPrefix = "the benchmark "

func (c Cause) String() string {
	switch c.Symptom {
	case Worded, BrokenRule, Overlooked:
	case Miscompiled:
		return strings.TrimSuffix(c.What+", with "+c.How, ", with ")
	case Crashed:
		return strings.TrimSuffix(c.What+", on "+c.How, ", on ")
	case NoAnswer:
		return "the " + c.What + " gives no answer"
	case Endless:
		return "the optimized program does not end"
	case Costly:
		return "the optimized program costs more"
	case WrongValue:
		return describeChange(c.What, c.How)
	case DroppedTrap:
		return "a trap is dropped or delayed (" + c.What + ")"
	case AddedTrap:
		return "the optimized program traps"
	case OtherPath:
		return "the optimized program goes another way"
	case Removed:
		return "removes " + c.What
	case Added:
		return "adds " + c.What
	case Moved:
		return "moves " + c.What
	case Rewired:
		return "changes the operands of " + c.What
	case Reordered:
		return "reorders instructions"
	case Constructs:
		return cmp.Or(c.What, "a large program")
	case BadRewrite:
		return c.What + ": " + c.How
	case HelperDiffers:
		return "a helper is not its method: " + c.What
	case Benchmark:
		return benchmarkPrefix + c.What
	}
	return c.What
}

func describeChange(before, after string) string {
	switch after {
	case before:
		return before + " gives another value"
	case "copy":
		return before + " is replaced by another value"
	}
	return before + " becomes " + after
}

// MarshalText implements encoding.TextMarshaler: files hold the sentence.
func (c Cause) MarshalText() ([]byte, error) { return []byte(c.String()), nil }

// UnmarshalText implements encoding.TextUnmarshaler.
func (c *Cause) UnmarshalText(text []byte) error {
	name, isBenchmark := strings.CutPrefix(string(text), benchmarkPrefix)
	*c = Cause{Symptom: Worded, What: name}
	if isBenchmark {
		c.Symptom = Benchmark
	}
	return nil
}
