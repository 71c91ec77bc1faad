package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/spf13/pflag"

	"github.com/prepcheck/prepcheck/corpus"
	"github.com/prepcheck/prepcheck/internal/base/memory"
	"github.com/prepcheck/prepcheck/internal/campaign/pipeline"
	"github.com/prepcheck/prepcheck/mir"
	"github.com/prepcheck/prepcheck/outcome"
)

// byteSize is a flag that takes a number of bytes, or of K, M or G of them.
type byteSize int64

func (*byteSize) Type() string { return "bytes" }

func (s *byteSize) String() string {
	if *s != 0 && *s%(1<<20) == 0 {
		return fmt.Sprintf("%dM", *s>>20)
	}
	return strconv.FormatInt(int64(*s), 10)
}

func (s *byteSize) Set(text string) error {
	digits := strings.TrimRight(text, "KMGkmgiBb")
	shift, known := map[string]int{"": 0, "K": 10, "M": 20, "G": 30}[strings.TrimRight(strings.ToUpper(text[len(digits):]), "IB")]
	n, err := strconv.ParseInt(digits, 10, 64)
	if err != nil || !known || n < 0 || n > math.MaxInt64>>(shift+2) {
		return errors.New("want a size such as 4096, 64K, 512M or 2G")
	}
	*s = byteSize(n << shift)
	return nil
}

// inputFlags say how a module is read and run.
type inputFlags struct {
	entry   string
	maxFile byteSize
	limits  outcome.Limits

	inputFile string
	args, env []string
}

func (f *inputFlags) register(flags *pflag.FlagSet) {
	f.maxFile = byteSize(memory.Affordable(mir.DefaultMaxFileSize))
	flags.StringVar(&f.entry, "entry", "", "the `function` to start in, if not the module's own entry")
	flags.Var(&f.maxFile, "max-file-size", "refuse a larger module")
}

func (f *inputFlags) registerLimits(flags *pflag.FlagSet, defaults outcome.Limits) {
	f.limits = defaults
	f.limits.Memory = memory.Affordable(defaults.Memory)
	flags.Int64Var(&f.limits.Steps, "max-steps", defaults.Steps, "stop a run after this many steps; 0 for no limit")
	flags.Var((*byteSize)(&f.limits.Memory), "max-memory", "stop a run whose values take more; 0 for no limit")
	flags.Var((*byteSize)(&f.limits.Output), "max-output", "stop a run that prints more; 0 for no limit")
}

func (f *inputFlags) registerInput(flags *pflag.FlagSet) {
	flags.StringVar(&f.inputFile, "input", "", "a `file` with the entry, arguments, environment and answers of events, as a finding's input.json")
	flags.StringArrayVar(&f.args, "arg", nil, "an argument of the entry function, as `JSON`; give one for each parameter")
	flags.StringArrayVar(&f.env, "env", nil, "`NAME=value`, for env.get to see")
}

// input returns what the flags say a program is run on.
func (f *inputFlags) input() (outcome.Input, error) {
	var input, typed outcome.Input
	if f.inputFile != "" {
		err := corpus.ReadJSON(f.inputFile, &input)
		if err != nil {
			return input, err
		}
	}
	if f.args != nil {
		err := json.Unmarshal([]byte(`{"args":[`+strings.Join(f.args, ",")+`]}`), &typed)
		if err != nil || len(typed.Args) != len(f.args) {
			return input, errors.Join(errors.New(`each --arg is one JSON value, such as 7, '"text"' or '[1, 2]'`), err)
		}
		input.Args = typed.Args
	}
	for _, pair := range f.env {
		name, value, ok := strings.Cut(pair, "=")
		if !ok {
			return input, fmt.Errorf("--env is NAME=value, not %q", pair)
		}
		if input.Env == nil {
			input.Env = map[string]string{}
		}
		input.Env[name] = value
	}
	return input, nil
}

func (f *inputFlags) reader() (pipeline.Reader, error) {
	input, err := f.input()
	return pipeline.Reader{MaxSize: int64(f.maxFile), Entry: f.entry, Input: input}, err
}

func (f *inputFlags) read(path string) (*mir.Module, error) {
	return pipeline.Reader{MaxSize: int64(f.maxFile), Entry: f.entry}.Valid(path)
}

// readProgram reads a module that has to have an entry.
func (f *inputFlags) readProgram(path string) (*mir.Module, error) {
	m, err := f.read(path)
	if err != nil {
		return nil, err
	}
	_, err = m.Entry(f.entry)
	if err != nil {
		return nil, fmt.Errorf("%s: %w; name one with --entry", pipeline.InputName(path), err)
	}
	return m, nil
}
