// Package compiler runs a Hakorune executable on source, and says how it ended.
package compiler

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/prepcheck/prepcheck/internal/subject/command"
	"github.com/prepcheck/prepcheck/mir"
)

// Stage is a part of Hakorune that one run shows. Each includes those before it.
type Stage string

// The stages.
const (
	Builder   Stage = "builder"
	Optimizer Stage = "optimizer"
	VM        Stage = "vm"
)

// Stages lists them in order.
var Stages = []Stage{Builder, Optimizer, VM}

// Compiler is a Hakorune executable. It is safe for concurrent use.
type Compiler struct {
	*command.Command
	// Name is the path as it was given.
	Name  string
	spent atomic.Int64
}

// New checks that there is an executable at a path, which starts from dir if that is set, or of that name in PATH.
func New(dir, name string) (*Compiler, error) {
	path := name
	if strings.Contains(name, "/") && !filepath.IsAbs(name) {
		path = filepath.Join(dir, name)
		if !strings.Contains(path, "/") {
			path = "./" + path
		}
	}
	path, err := exec.LookPath(path)
	if err == nil {
		path, err = filepath.Abs(path)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot start the compiler %q: %w", name, err)
	}
	parsed, err := command.Parse(command.Quoted(path))
	return &Compiler{Command: parsed, Name: name}, err
}

// Spent returns the processor time of all its runs so far.
func (c *Compiler) Spent() time.Duration { return time.Duration(c.spent.Load()) }

// Answer is what came of one stage: a Module, a Run, or a Fault.
type Answer struct {
	Module *mir.Module
	Run    *Run
	Fault  *Fault
	Stderr string
}

// plain keeps Hakorune from reading settings and plugins from the folder that it runs in.
var plain = []string{"NYASH_SKIP_TOML_ENV=1", "NYASH_DISABLE_PLUGINS=1"}

const (
	withoutOptimizer = "NYASH_MIR_DISABLE_OPT=1"
	mostMemory       = 4 << 30
	outputSlack      = 64 << 10
)

// invocation returns the variables and the arguments of a stage.
func invocation(stage Stage, source, mirFile string) (env, args []string) {
	env, args = plain, []string{"--emit-mir-json", mirFile, source}
	switch stage {
	case Builder:
		env = append(slices.Clone(plain), withoutOptimizer)
	case VM:
		args = []string{"--backend", "vm", source}
	case Optimizer:
	}
	return env, args
}

// CommandLine returns the shell command that shows a stage's work on a file, with nothing but Hakorune.
// If the stage gives a module and running is set, that is run on the VM too.
func (c *Compiler) CommandLine(stage Stage, path string, running bool) string {
	env, args := invocation(stage, path, "out.json")
	if running {
		_, args = invocation(VM, path, "")
	}
	words := slices.Clone(env)
	for _, word := range append([]string{c.Name}, args...) {
		words = append(words, command.Quoted(word))
	}
	return strings.Join(words, " ")
}

// Job is one program, laid out for the compiler's stages to run on in turn.
type Job struct {
	*Compiler
	scratch, dir, path string
	features           []string
}

// Open lays a program out. The caller must Close the job.
func (c *Compiler) Open(source *Source) (*Job, error) {
	scratch, err := os.MkdirTemp("", "prepcheck-")
	if err != nil {
		return nil, err
	}
	job := &Job{Compiler: c, scratch: scratch}
	if strings.Contains(source.Text, "@rune") { // Hakorune reads these annotations only on request
		job.features = []string{"NYASH_FEATURES=stage3,rune"}
	}
	job.dir, job.path, err = source.placeIn(scratch)
	if err != nil {
		job.Close()
		return nil, err
	}
	return job, nil
}

// Close removes the job's files.
func (j *Job) Close() { _ = os.RemoveAll(j.scratch) }

// Ask runs one stage. A VM that prints far more than expectedOutput is cut short.
// An error is no fault of the compiler's.
func (j *Job) Ask(ctx context.Context, stage Stage, expectedOutput int) (Answer, error) {
	call := command.Invocation{Dir: j.dir, MostOutput: int64(expectedOutput) + outputSlack, MostMemory: mostMemory}
	if stage != VM {
		call.AnswerFile, call.IgnoreOutput = filepath.Join(j.scratch, string(stage)+".json"), true
	}
	env, args := invocation(stage, j.path, call.AnswerFile)
	// The user's own variables must not turn the optimizer off.
	call.Env, call.Args = slices.Concat([]string{"NYASH_MIR_DISABLE_OPT=0", "HAKO_MIR_DISABLE_OPT=0"}, j.features, env), args
	ran, err := j.Invoke(ctx, call)
	j.spent.Add(int64(ran.CPU))
	var failure *command.Failure
	if errors.As(err, &failure) {
		return Answer{Fault: faultOf(failure), Stderr: withoutNoise(failure.Stderr)}, nil
	}
	if err != nil {
		return Answer{}, err
	}
	answer := Answer{Stderr: withoutNoise(ran.Stderr)}
	if stage == VM {
		answer.Run, answer.Fault = readRun(ran)
	} else if ran.Status != 0 {
		answer.Fault = readFault(ran)
	} else {
		answer.Module, answer.Fault = j.readModule(call.AnswerFile)
	}
	return answer, nil
}

func (c *Compiler) readModule(path string) (*mir.Module, *Fault) {
	file, err := os.Open(path)
	if err != nil {
		return nil, &Fault{Kind: Crashed, Message: "wrote no MIR", Gist: "writes no MIR"}
	}
	defer func() { _ = file.Close() }()
	m, err := mir.Read(file, c.MaxOutput)
	if err != nil {
		return nil, &Fault{Kind: Crashed, Message: "wrote what is not MIR: " + err.Error(), Gist: "writes what is not MIR"}
	}
	return m, nil
}
