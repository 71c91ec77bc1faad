package rt

// Code that traces keeps the number of the instruction that is running, and of each call that led there.

// traceBytes has room for the deepest calls.
const traceBytes = 8 * 1040

var (
	running              word
	traceStart, traceTop word
)

// At notes the instruction that is about to run.
//
//lir:inline
func At(number word) { running = number }

// EnterCall notes the place of the call that has just been made.
//
//lir:inline
func EnterCall() {
	store(traceTop, running)
	traceTop += 8
}

// LeaveCall forgets it.
//
//lir:inline
func LeaveCall() { traceTop -= 8 }
