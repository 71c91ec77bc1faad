package command

import (
	"context"
	"errors"
	"io"
	"strings"

	"github.com/prepcheck/prepcheck/mir"
)

// InProcess is an optimizer's program that prepcheck runs itself, in place of starting a process.
type InProcess interface {
	// Run turns a module's JSON into another's. It ends soon after ctx does, and is safe for
	// concurrent use. The error is a *Failure if the program is at fault; the lines that ran are given even then.
	Run(ctx context.Context, input []byte, stderr io.Writer) (output []byte, ran []mir.Source, err error)
}

// Program returns the program's name, and its arguments.
func (c *Command) Program() (name string, args []string) { return c.words[0], c.words[1:] }

// Variables returns what the command line sets before the program's name.
func (c *Command) Variables() map[string]string {
	variables := map[string]string{}
	for _, word := range c.env {
		name, value, _ := strings.Cut(word, "=")
		variables[name] = value
	}
	return variables
}

func (o *Optimizer) askInProcess(ctx context.Context, input []byte) (Answer, error) {
	timeout, mostOutput := o.limits(ctx)
	ctx, cancel := context.WithTimeoutCause(ctx, timeout, errTimeout)
	defer cancel()
	var stderr excerpt
	output, ran, err := o.InProcess.Run(ctx, input, &stderr)
	printed := stderr.String()
	var failure *Failure
	switch {
	case errors.As(err, &failure):
		failure.Stderr = printed
	case err != nil:
		err = o.failure(err, printed)
	case int64(len(output)) > mostOutput:
		err = o.failure(errFlood, printed)
	}
	answer, err := o.answerIn(Result{Stdout: output, Stderr: printed}, err)
	answer.Ran = ran
	return answer, err
}
