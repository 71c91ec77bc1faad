package relay

import (
	"strings"
	"testing"
)

func breaks() { panic("broken") }

func TestWaitPanicsWithTheStackOfTheGoroutine(t *testing.T) {
	defer func() {
		failure := Describe(recover())
		if failure.Message != "broken" || !strings.Contains(failure.Stack, "relay.breaks") {
			t.Errorf("%+v", failure)
		}
	}()
	var group Group
	group.Go(func() {})
	group.Go(breaks)
	group.Wait()
}
