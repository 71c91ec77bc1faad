package compiler

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/prepcheck/prepcheck/internal/subject/command"
)

// Hakorune exits with 1 for nearly all that goes wrong, so its endings are told apart by standard error.

// FaultKind is a way in which a stage gives neither a module nor a run.
type FaultKind uint8

// The kinds of fault.
const (
	Crashed    FaultKind = iota
	Declined             // it knows no route for a loop, which is no bug
	Refused              // it takes the program for wrong
	Unverified           // its own verifier rejects what it built
	TimedOut
)

// Fault says why a stage gave nothing.
type Fault struct {
	Kind FaultKind
	// Message goes on from "the compiler". Gist says the same without what is particular to the program.
	Message, Gist string
	// Telling is set if the Gist is so particular that it names one bug.
	Telling bool
}

// Run is what the VM did.
type Run struct {
	Stdout []byte
	Status int
	// Ending says in words how it ended.
	Ending string
	// Trapped is set if it stopped with an error, OutOfSteps if that was its StepBudget, and Overflowed if its own stack did.
	Trapped, OutOfSteps, Overflowed bool
	// Confused is set if the error is about the MIR, and so is no trap of the program's. Divided is set if it is a division by zero.
	Confused, Divided bool
	// Result is the int that main returned, cut to 32 bits, if the VM said.
	Result string
}

// StepBudget is the number of steps after which the VM gives up.
const StepBudget = 1_000_000

var (
	noise      = regexp.MustCompile(`(?m)^(\[WARN\] \[plugin/init\].*|RC: -?\d+)\n`)
	result     = regexp.MustCompile(`(?m)^RC: (-?\d+)$`)
	vmError    = regexp.MustCompile(`VM error: (.*)`)
	confusion  = regexp.MustCompile(`undefined value|Invalid basic block|Stack underflow|phi pred`)
	refusal    = regexp.MustCompile(`(?:MIR compilation error: |Parse error in [^:]*: )(.*)`)
	declined   = regexp.MustCompile(`\[joinir/freeze\]|\[plan/freeze:(contract|unsupported|unstructured)\]|Unsupported AST node type: LoopRange`)
	unverified = regexp.MustCompile(`\[emit-mir/direct-verify\](?:.* detail=(\w*))?`)
	// ruleOfSSA starts the complaints that many bugs lead to.
	ruleOfSSA = regexp.MustCompile(`^(|Value|Undefined|Invalid|Merge|Use|Block)$`)
	panicked  = regexp.MustCompile(`panicked at (\S+?):\d+.*\n(.*)|has overflowed its stack|memory allocation of`)
	// details are names, numbers and dumps of Rust values.
	details = regexp.MustCompile(`\s*[({].*|\b\w+=\S+|'[^']*'|"[^"]*"|` + "`[^`]*`" + `|%?\b[a-z]*\d+\b`)
)

func withoutNoise(stderr string) string { return noise.ReplaceAllString(stderr, "") }

func gist(message string) string {
	return fmt.Sprintf("%.120s", strings.Join(strings.Fields(details.ReplaceAllString(message, "")), " "))
}

func faultOf(failure *command.Failure) *Fault {
	if failure.TimedOut {
		return &Fault{TimedOut, failure.Message, "gives no answer", false}
	}
	return &Fault{Crashed, failure.Message, "writes too much", true}
}

func readFault(ran command.Result) *Fault {
	refused, crashed := refusal.FindStringSubmatch(ran.Stderr), panicked.FindStringSubmatch(ran.Stderr)
	switch {
	case crashed != nil && crashed[1] != "":
		return &Fault{Crashed, "panicked: " + crashed[2], "panics in " + crashed[1] + ": " + gist(crashed[2]), true}
	case crashed != nil:
		return &Fault{Crashed, "ended with " + ran.Ending, "aborts: " + crashed[0], true}
	case refused != nil && declined.MatchString(refused[1]):
		return &Fault{Declined, "declined a loop: " + refused[1], gist(refused[1]), false}
	case refused != nil:
		return &Fault{Refused, fmt.Sprintf("refused a valid program: %.300s", refused[1]), "refuses: " + gist(refused[1]), true}
	case unverified.MatchString(ran.Stderr):
		return verifierFault(ran.Stderr)
	}
	return &Fault{Crashed, "ended with " + ran.Ending, "ends with " + ran.Ending, true}
}

func verifierFault(stderr string) *Fault {
	fault := &Fault{Kind: Unverified, Message: "built MIR that its own verifier rejects", Gist: "fails its own verifier"}
	var others []string
	for _, complaint := range unverified.FindAllStringSubmatch(stderr, -1) {
		if !ruleOfSSA.MatchString(complaint[1]) {
			others = append(others, complaint[1])
		}
	}
	if len(others) > 0 {
		fault.Gist, fault.Telling = fault.Gist+" ("+slices.Min(others)+")", true
	}
	return fault
}

// cutShort is the Ending of a process that went on printing.
const cutShort = "a kill"

func readRun(ran command.Result) (*Run, *Fault) {
	run := &Run{Stdout: ran.Stdout, Status: ran.Status, Ending: ran.Ending}
	stopped, returned := vmError.FindStringSubmatch(ran.Stderr), result.FindStringSubmatch(ran.Stderr)
	switch {
	case returned != nil:
		run.Result = returned[1]
	case stopped != nil && ran.Status >= 0:
		run.Trapped, run.OutOfSteps = true, strings.Contains(stopped[1], "step budget exceeded")
		run.Confused = confusion.MatchString(stopped[1])
		run.Divided = strings.Contains(strings.ToLower(stopped[1]), "by zero")
		run.Ending = fmt.Sprintf("the error %.200s", stopped[1])
	case strings.Contains(ran.Stderr, "has overflowed its stack"):
		run.Overflowed, run.Ending = true, "a stack overflow"
	case strings.HasPrefix(ran.Ending, cutShort):
	case ran.Status < 0 || refusal.MatchString(ran.Stderr) || panicked.MatchString(ran.Stderr):
		return nil, readFault(ran)
	}
	return run, nil
}
