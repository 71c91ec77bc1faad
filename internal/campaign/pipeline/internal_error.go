package pipeline

import (
	"github.com/prepcheck/prepcheck/corpus"
	"github.com/prepcheck/prepcheck/internal/base/relay"
)

// InternalError is a panic inside prepcheck. It says nothing about the subject.
type InternalError struct {
	relay.Panic

	programs []Program
	kept     []string
}

func (e *InternalError) Error() string {
	text := "internal error, which is a fault of prepcheck's and not of your files: " + e.Message
	for _, path := range e.kept {
		text += "\nit was at work on " + path
	}
	return text + "\n" + e.Stack
}

// Recovered turns the result of recover into an *InternalError, or nil.
func Recovered(panicked any) error { return internalError(panicked) }

func internalError(panicked any, programs ...Program) error {
	if panicked == nil {
		return nil
	}
	e, passedOn := panicked.(*InternalError)
	if !passedOn {
		e = &InternalError{Panic: relay.Describe(panicked)}
	}
	e.programs = append(e.programs, programs...)
	return e
}

// keep saves the programs that were being checked.
func (e *InternalError) keep(out string) {
	defer func() { _ = recover() }() // what broke the check may break the writer too, and the first panic says more
	for _, program := range e.programs {
		stored := &corpus.Finding{
			Kind: corpus.Case, Message: "internal error: " + e.Message, Count: 1, Origin: program.Name,
			Before: program.Before, After: program.After, Input: program.Input,
		}
		if out != "" && program.Before != nil && stored.Save(out) == nil {
			e.kept = append(e.kept, program.Name+", which is kept as "+stored.Program)
		} else {
			e.kept = append(e.kept, program.Name)
		}
	}
}
