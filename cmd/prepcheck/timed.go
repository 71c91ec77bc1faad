package main

import (
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/pflag"

	"github.com/prepcheck/prepcheck/bench"
)

// optimizerNames are the flags that choose an optimizer.
var optimizerNames = []string{"optimizer", "passes", "from-env", "helpers"}

// gateRunnerFlag is the runner's name in verify, and so in the file of settings.
const gateRunnerFlag = "bench-runner"

// timedFlags choose someone else's VM or build for the benchmarks.
type timedFlags struct {
	runnerFlag, runner, build, from string
}

func (f *timedFlags) register(flags *pflag.FlagSet, runnerFlag string) {
	f.runnerFlag = runnerFlag
	flags.StringVar(&f.runner, runnerFlag, "", "time the benchmarks on this `command`, a VM that runs the file {}")
	flags.StringVar(&f.build, "build", "", "time the executables that this `command` builds from the file {in}, as {out}")
	flags.StringVar(&f.from, "from", "", "the `form` that the timed VM or build is given: mir or source (default mir, but source for a build of a .hako file)")
}

// tool returns the tool that the flags name, or nil. ownSource says that the program is the user's .hako file.
func (f *timedFlags) tool(o *optimizerFlags, ownSource bool) (*bench.Tool, error) {
	runs, builds := o.flags.Changed(f.runnerFlag), o.flags.Changed("build")
	if runs && builds && o.typed(f.runnerFlag) != o.typed("build") { // the command line wins over the file of settings
		runs, builds = o.typed(f.runnerFlag), o.typed("build")
	}
	var tool *bench.Tool
	var err error
	switch {
	case f.from != "" && f.from != "mir" && f.from != "source":
		return nil, fmt.Errorf("--from is mir or source, not %q", f.from)
	case runs && builds:
		return nil, fmt.Errorf("--%s and --build both choose what is timed; give one", f.runnerFlag)
	case o.timeout <= 0:
		return nil, errors.New("--timeout must be above 0")
	case runs:
		tool, err = bench.Runner(o.config.dirOf(f.runnerFlag), f.runner)
	case builds:
		tool, err = bench.Builder(o.config.dirOf("build"), f.build)
	case o.typed("from"):
		return nil, fmt.Errorf("--from is for --%s and --build", f.runnerFlag)
	}
	if tool == nil {
		return nil, err
	}
	if o.flags.Changed("timeout") {
		tool.Timeout = o.timeout
	}
	// A VM has no hot helpers, so the optimizer in the file of settings is not meant for it.
	tool.Optimized = o.typed(optimizerNames...) || builds && slices.ContainsFunc(optimizerNames, o.flags.Changed)
	tool.FromSource = f.from == "source" || f.from == "" && builds && ownSource && !tool.Optimized
	tool.Optimized = tool.Optimized && !tool.FromSource
	return tool, nil
}
