// Package smt puts the prover's questions to a solver, which is a process that speaks SMT-LIB.
package smt

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/prepcheck/prepcheck/internal/base/child"
)

// Answer is what a solver says of a script.
type Answer uint8

// The answers.
const (
	Unknown Answer = iota
	Satisfiable
	Unsatisfiable
)

// Patience is how long one answer is waited for. The limit on resources should end the work long before.
const Patience = 30 * time.Second

// maxReply bounds what is read of one answer.
const maxReply = 16 << 20

// Solver is one process, started when it is first needed. It is not safe for concurrent use.
type Solver struct {
	command []string
	process *exec.Cmd
	stop    context.CancelFunc
	input   io.WriteCloser
	output  *bufio.Reader
}

// pipeFlags make the solvers that are known by name read commands from standard input.
var pipeFlags = map[string][]string{"z3": {"-in"}, "cvc5": {"--lang", "smt2", "--incremental"}}

// New returns the solver that a command starts, or an error if there is no such program.
func New(command []string) (*Solver, error) {
	if len(command) == 0 {
		return nil, errors.New("the solver's command is empty")
	}
	_, err := exec.LookPath(command[0])
	if err != nil {
		return nil, err
	}
	if len(command) == 1 {
		command = append(command[:1:1], pipeFlags[filepath.Base(command[0])]...)
	}
	return &Solver{command: command}, nil
}

func (s *Solver) start() error {
	ctx, stop := context.WithCancel(context.Background())
	process := child.Foreign(ctx, s.command[0], s.command[1:]...)
	input, inputErr := process.StdinPipe()
	output, outputErr := process.StdoutPipe()
	err := errors.Join(inputErr, outputErr)
	if err == nil {
		err = process.Start()
	}
	if err != nil {
		stop()
		return err
	}
	s.process, s.stop, s.input, s.output = process, stop, input, bufio.NewReader(output)
	return nil
}

// Close ends the process. The solver can still be used, and then starts another.
func (s *Solver) Close() {
	if s.process != nil {
		s.stop()
		_ = s.process.Wait() // it was killed
		s.process = nil
	}
}

// errSlow is returned for a solver that outlasts Patience.
var errSlow = errors.New("no answer in time")

// ask sends commands, of which only the last may have a reply, and reads that.
func (s *Solver) ask(ctx context.Context, commands string) (expression, error) {
	if s.process == nil {
		err := s.start()
		if err != nil {
			return expression{}, err
		}
	}
	limited, cancel := context.WithTimeoutCause(ctx, Patience, errSlow)
	defer cancel()
	defer context.AfterFunc(limited, s.stop)()
	// A solver that complains while it reads must not block on its output.
	go func(input io.Writer) { _, _ = io.WriteString(input, commands) }(s.input)
	reply, err := (&reader{s.output, maxReply}).expression(0)
	if limited.Err() != nil {
		err = context.Cause(limited)
	}
	if err != nil {
		s.Close()
	}
	return reply, err
}

// Check asks whether a script's conditions can hold, within a limit on the solver's resources that does not depend on the machine.
func (s *Solver) Check(ctx context.Context, script *Script, resources int64) (Answer, error) {
	options := fmt.Sprintf("(reset)\n(set-option :print-success false)\n(set-option :produce-models true)\n(set-option :reproducible-resource-limit %d)\n", resources)
	reply, err := s.ask(ctx, options+prelude+script.text.String()+"(check-sat)\n")
	switch {
	case errors.Is(err, errSlow):
		return Unknown, nil
	case err != nil:
		return Unknown, s.failure(err)
	case reply.atom == "sat":
		return Satisfiable, nil
	case reply.atom == "unsat":
		return Unsatisfiable, nil
	case reply.atom == "unknown":
		return Unknown, nil
	}
	s.Close()
	if reply.saysLimit() {
		return Unknown, nil
	}
	return Unknown, s.failure(fmt.Errorf("it replied %.200q", reply.String()))
}

// saysLimit recognises the errors by which Z3 says that its resources ran out before it came to the question.
func (e expression) saysLimit() bool {
	return strings.Contains(e.String(), "resource limit") || strings.Contains(e.String(), "canceled")
}

func (s *Solver) failure(err error) error {
	if errors.Is(err, io.EOF) {
		err = errors.New("it ended without an answer")
	}
	return fmt.Errorf("the solver %s: %w", s.command[0], err)
}
