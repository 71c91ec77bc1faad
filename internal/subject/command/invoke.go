package command

import (
	"context"
	"slices"
)

// Invocation is one run of a command, with more arguments and variables.
type Invocation struct {
	Env, Args []string
	// Dir, if set, takes the place of the command's.
	Dir string
	// AnswerFile, if set, is a file that the command writes, and is held to its limit of output.
	AnswerFile string
	// MostOutput, if above 0, cuts the run short once it has printed that much.
	MostOutput int64
	// IgnoreOutput discards standard output.
	IgnoreOutput bool
	// MostMemory, if above 0, bounds its address space where the system can.
	MostMemory uint64
}

// Filled returns the command with text in place of a placeholder, and whether it had that placeholder.
func (c *Command) Filled(placeholder, text string) (*Command, bool) {
	filled := *c
	filled.words = c.substituted(placeholder, text)
	return &filled, c.mentions(placeholder)
}

// Invoke returns a *Failure if the process takes too long or writes too much.
func (c *Command) Invoke(ctx context.Context, call Invocation) (Result, error) {
	once := *c
	once.env = slices.Concat(c.env, call.Env)
	if call.Dir != "" {
		once.Dir = call.Dir
	}
	keep := call.MostOutput
	if call.IgnoreOutput {
		keep = keepNone
	}
	return once.run(ctx, request{words: slices.Concat(c.words, call.Args), answerFile: call.AnswerFile, keep: keep, memory: call.MostMemory})
}
