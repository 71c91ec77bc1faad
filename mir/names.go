package mir

import (
	"iter"
	"strconv"
	"strings"
)

// MethodFunction is the name of the function behind a user box's method.
func MethodFunction(box, method string, argc int) string {
	return box + "." + method + "/" + strconv.Itoa(argc)
}

// Signature is a method's name, and its number of arguments besides the receiver.
type Signature struct {
	Name string
	Argc int
}

// Signature is that of the method that in calls.
func (in *Instr) Signature() Signature { return Signature{in.Name, len(in.Args) - 1} }

// AsMethod yields each box and signature whose MethodFunction is function. Names may hold dots, so there can be several.
func AsMethod(function string) iter.Seq2[string, Signature] {
	return func(yield func(string, Signature) bool) {
		slash := strings.LastIndexByte(function, '/')
		argc, err := strconv.Atoi(function[slash+1:])
		if err != nil || strconv.Itoa(argc) != function[slash+1:] {
			return
		}
		for dot := range max(slash, 0) {
			if function[dot] == '.' && !yield(function[:dot], Signature{function[dot+1 : slash], argc}) {
				return
			}
		}
	}
}

// withoutArity cuts the "/2" off a name.
func withoutArity(name string) string {
	base, _, _ := strings.Cut(name, "/")
	return base
}

// canonicalName is the function that Hakorune looks for when a call names one:
// "main.g" with one argument is "Main.g/1".
func canonicalName(name string, argc int) string {
	if !strings.Contains(name, ".") {
		return name
	}
	method, inMain := strings.CutPrefix(name, "main.")
	if inMain {
		name = "Main." + method
	}
	if !strings.Contains(name, "/") {
		name += "/" + strconv.Itoa(argc)
	}
	return name
}
