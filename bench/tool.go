package bench

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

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

// prepare hands the tool a case, with m as its module. Its files go into the folder dir.
func (t *Tool) prepare(ctx context.Context, c Case, m *mir.Module, dir string) (contender, error) {
	const slack = 64 << 10
	call := command.Invocation{MostOutput: int64(len(c.Answer)) + slack}
	if t.builds {
		return t.prepareBuilt(ctx, c, m, dir, call)
	}
	return func(ctx context.Context) (lap, error) {
		input, err := t.writeInput(c, m, dir)
		if err != nil {
			return lap{}, Inconclusive{err}
		}
		vm, mentioned := t.command.Filled("{}", input)
		if !mentioned {
			call.Args = []string{input}
		}
		vm.Timeout = t.Timeout
		return process(vm, call, 0)(ctx)
	}, nil
}

// writeInput empties the folder first, so that no run profits or suffers from what an earlier one did there.
func (t *Tool) writeInput(c Case, m *mir.Module, dir string) (path string, err error) {
	err = cmp.Or(os.RemoveAll(dir), os.Mkdir(dir, 0o700))
	switch {
	case err != nil:
		return "", err
	case !t.FromSource:
		path = filepath.Join(dir, "program.json")
		return path, os.WriteFile(path, m.SourceJSON(), 0o600)
	case c.SourcePath != "":
		return c.SourcePath, nil
	}
	path = filepath.Join(dir, "program"+hako.Extension)
	return path, os.WriteFile(path, []byte(c.Source), 0o600)
}

func (t *Tool) prepareBuilt(ctx context.Context, c Case, m *mir.Module, dir string, call command.Invocation) (contender, error) {
	input, err := t.writeInput(c, m, dir)
	if err != nil {
		return nil, Inconclusive{err}
	}
	began := time.Now()
	built, err := t.build(ctx, input, filepath.Join(dir, "program"))
	if err != nil {
		return nil, err
	}
	run := process(built, call, time.Since(began))
	return func(ctx context.Context) (lap, error) {
		ran, err := run(ctx)
		var unstarted *fs.PathError
		if errors.As(err, &unstarted) {
			return ran, crash("is built as a file that cannot be started: "+unstarted.Err.Error(), "")
		}
		return ran, err
	}, nil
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
		return nil, crash("ends with "+ran.Ending, ran.Stderr)
	}
	built, err := executable(output, t.Timeout)
	if err != nil {
		return nil, crash("leaves no executable file at {out}", ran.Stderr)
	}
	built.Dir = t.command.Dir
	return built, nil
}
