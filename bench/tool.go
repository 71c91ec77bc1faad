package bench

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"time"

	"github.com/prepcheck/prepcheck/check"
	"github.com/prepcheck/prepcheck/hako"
	"github.com/prepcheck/prepcheck/internal/subject/command"
	"github.com/prepcheck/prepcheck/mir"
)

// Tool is someone else's VM or compiler, which is timed in place of prepcheck's native code.
type Tool struct {
	// FromSource gives it a case's Hakorune source, and Optimized the optimizer's output. With neither, it gets the case's MIR as JSON.
	FromSource, Optimized bool
	// Timeout bounds a build, and each run.
	Timeout time.Duration

	command *command.Command
	builds  bool
}

// Runner returns the tool that a command line is, which runs the program in the file {}. It runs in dir, unless that is empty.
func Runner(dir, line string) (*Tool, error) {
	parsed, err := command.ParseIn(dir, line)
	if err != nil {
		return nil, err
	}
	return &Tool{Timeout: longestRun, command: parsed}, nil
}

// Builder is Runner for a command line that builds the executable {out} from the file {in}.
func Builder(dir, line string) (*Tool, error) {
	tool, err := Runner(dir, line)
	if err != nil {
		return nil, err
	}
	for _, placeholder := range []string{"{in}", "{out}"} {
		_, mentioned := tool.command.Filled(placeholder, "")
		if !mentioned {
			return nil, fmt.Errorf("the build %q has no %s: it must make the executable {out} from the file {in}", line, placeholder)
		}
	}
	tool.builds = true
	return tool, nil
}

func (t *Tool) engine() string {
	if t.builds {
		return "build"
	}
	return "runner"
}

// String is how reports call the tool.
func (t *Tool) String() string { return fmt.Sprintf("the %s %q", t.engine(), t.command.Text) }

// prepare hands the tool a case, with m as its module. Its files are named after stem.
func (t *Tool) prepare(ctx context.Context, c Case, m *mir.Module, stem string) (contender, error) {
	input, err := t.writeInput(c, m, stem)
	if err != nil {
		return nil, Inconclusive{err}
	}
	const slack = 64 << 10
	call := command.Invocation{MostOutput: int64(len(c.Answer)) + slack}
	if t.builds {
		began := time.Now()
		built, err := t.build(ctx, input, stem)
		return process(built, call, time.Since(began)), blamed("the build", err)
	}
	vm, mentioned := t.command.Filled("{}", input)
	if !mentioned {
		call.Args = []string{input}
	}
	vm.Timeout = t.Timeout
	return process(vm, call, 0), nil
}

func (t *Tool) writeInput(c Case, m *mir.Module, stem string) (path string, err error) {
	if !t.FromSource {
		return stem + ".json", os.WriteFile(stem+".json", m.SourceJSON(), 0o600)
	}
	return cmp.Or(c.SourcePath, stem+hako.Extension), os.WriteFile(stem+hako.Extension, []byte(c.Source), 0o600)
}

// build returns the command that runs what was built.
func (t *Tool) build(ctx context.Context, input, output string) (*command.Command, error) {
	builder, _ := t.command.Filled("{out}", output)
	builder, _ = builder.Filled("{in}", input)
	builder.Timeout = t.Timeout
	ran, err := builder.Invoke(ctx, command.Invocation{})
	if err != nil {
		return nil, faultOf(err)
	}
	if ran.Status != 0 {
		return nil, &fault{check.Crash, "ends with " + ran.Ending, ran.Stderr}
	}
	built, err := executable(output, t.Timeout)
	if err != nil {
		return nil, &fault{check.Crash, "leaves no executable file at {out}", ran.Stderr}
	}
	built.Dir = t.command.Dir
	return built, nil
}
