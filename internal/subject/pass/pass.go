// Package pass runs an optimizer that is written in Hakorune: a static method from a module's
// JSON text to JSON text. It is compiled once, to native code in the WebAssembly sandbox.
package pass

import (
	"context"
	"fmt"
	"io"
	"path/filepath"
	"regexp"
	"slices"
	"sync"

	"github.com/prepcheck/prepcheck/hako"
	"github.com/prepcheck/prepcheck/internal/base/memory"
	"github.com/prepcheck/prepcheck/internal/subject/command"
	"github.com/prepcheck/prepcheck/mir"
	"github.com/prepcheck/prepcheck/native"
	"github.com/prepcheck/prepcheck/native/wasm"
	"github.com/prepcheck/prepcheck/outcome"
)

// maxMemory bounds the live values of one run.
const maxMemory = 1 << 30

var passName = regexp.MustCompile(`(?is)^(.*\.hako)(?::(.+))?$`)

// Optimizer returns the optimizer of a command line: a pass if its program is
// PATH.hako or PATH.hako:Box.method, and else a process. dir is as for command.ParseIn.
func Optimizer(dir, line string) (*command.Optimizer, error) {
	parsed, err := command.Split(line)
	if err != nil {
		return nil, err
	}
	program, args := parsed.Program()
	parts := passName.FindStringSubmatch(program)
	if parts == nil {
		parsed, err = command.ParseIn(dir, line)
		return &command.Optimizer{Command: parsed}, err
	}
	if len(args) > 0 {
		return nil, fmt.Errorf("%s: a pass takes no arguments; set what env.get is to see before it, as VAR=value", program)
	}
	path, method := parts[1], parts[2]
	if !filepath.IsAbs(path) {
		path = filepath.Join(dir, path)
	}
	compiled, err := compile(path, method, parsed.Variables())
	if err != nil {
		return nil, err
	}
	return &command.Optimizer{Command: parsed, InProcess: compiled}, nil
}

// Pass is a compiled pass. It implements command.InProcess.
type Pass struct {
	source *hako.Program
	module *mir.Module
	code   *wasm.Program
	env    map[string]string

	mutex sync.Mutex
	ran   map[mir.Source]bool
}

// compile compiles a method, named as for hako's LowerMethod. env is what env.get sees.
func compile(path, method string, env map[string]string) (*Pass, error) {
	source, err := hako.Load(path, mir.DefaultMaxFileSize)
	if err != nil {
		return nil, err
	}
	module, entry, err := source.LowerMethod(method)
	if err != nil {
		return nil, err
	}
	if len(entry.Params) != 1 {
		return nil, fmt.Errorf("%s: %s must have one parameter, for the module's JSON", path, entry.Name)
	}
	// Speculation gains nothing on code that works on text.
	engine := wasm.New(wasm.Options{Options: native.Options{Tier: native.General, Coverage: true}, Parallel: true})
	code, err := engine.Compile(outcome.Job{Module: module, Setup: outcome.Setup{Entry: entry.Name, Args: text(nil)}})
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return &Pass{source: source, module: module, code: code, env: env, ran: map[mir.Source]bool{}}, nil
}

func text(contents []byte) []outcome.Value {
	return []outcome.Value{{Const: mir.String(string(contents))}}
}

// Run implements command.InProcess.
func (p *Pass) Run(ctx context.Context, input []byte, stderr io.Writer) (output []byte, ran []mir.Source, err error) {
	limits := outcome.Limits{Memory: memory.Affordable(maxMemory)}
	result := p.code.Run(ctx, outcome.Setup{Args: text(input), Env: p.env, Limits: limits, Stdout: stderr, Stderr: stderr})
	p.record(result.Ran)
	switch result.End {
	case outcome.Returned:
		output, err = answer(result.Value, input)
	case outcome.Trapped:
		err = p.crash(result, stderr)
	case outcome.MemoryLimit:
		err = &command.Failure{TimedOut: true, Message: fmt.Sprintf("gave no answer in %d MiB of memory", limits.Memory>>20)}
	case outcome.Interrupted:
		err = context.Cause(ctx)
	default:
		err = fmt.Errorf("the pass %s %s\n%s", p.source.Main().Path, result.Ending(), result.Where())
	}
	return output, result.Ran, err
}

func answer(returned outcome.Value, input []byte) ([]byte, error) {
	switch returned.Type {
	case mir.TypeString:
		return []byte(returned.Text), nil
	case mir.TypeNull: // Hakorune's AotPrep takes that for "nothing to change"
		return input, nil
	case mir.TypeInt: // to an engine, exit(n) is a return of n from the entry
		return nil, &command.Failure{Message: fmt.Sprintf("gave no text: it called exit(%d), or returned that int", returned.Bits)}
	default:
		return nil, &command.Failure{Message: "returned something that is not text: " + returned.Type.String()}
	}
}

// crash adds the calls that led to a trap to what the pass has printed. Its cause has the
// text of the line and not its number, so that a known finding outlives edits elsewhere.
func (p *Pass) crash(result outcome.Outcome, stderr io.Writer) error {
	_, _ = fmt.Fprintf(stderr, "%s\n%s\n", result.Ending(), result.Where()) // it is an excerpt in memory
	if len(result.Trace) == 0 {
		return &command.Failure{Message: result.Ending()}
	}
	place := result.Trace[0]
	if result.Trap == outcome.TrapDepth { // the innermost call is wherever the stack ran out
		place = mostFrequent(result.Trace)
	}
	source := place.Instr.Source()
	return &command.Failure{
		Message: fmt.Sprintf("trapped at %s: %s", source, result.Detail),
		Cause:   fmt.Sprintf("%s traps (%s) in: %.80s", place.Function.Name, result.Trap, p.source.Text(source)),
	}
}

func mostFrequent(places []outcome.Place) outcome.Place {
	counts := map[outcome.Place]int{}
	for _, place := range places {
		counts[place]++
	}
	return slices.MaxFunc(places, func(a, b outcome.Place) int { return counts[a] - counts[b] })
}

func (p *Pass) record(lines []mir.Source) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	for _, line := range lines {
		p.ran[line] = true
	}
}

// Coverage says which lines no run has reached so far.
func (p *Pass) Coverage() hako.Coverage {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	return p.source.Coverage(p.module, func(line mir.Source) bool { return p.ran[line] })
}
