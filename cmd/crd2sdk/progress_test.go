package main

import (
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

func TestStatusLineShowsOnlyLongWork(t *testing.T) {
	for duration, want := range map[time.Duration]string{
		100 * time.Millisecond: "",
		300 * time.Millisecond: "\r\x1b[K  0s fetching a lon\r\x1b[K",
	} {
		synctest.Test(t, func(t *testing.T) {
			var terminal strings.Builder
			line := newStatusLine(&terminal, 20)
			line.set("fetching a long address")
			time.Sleep(duration)
			if line.close(); terminal.String() != want {
				t.Errorf("after %s: got %q, want %q", duration, &terminal, want)
			}
		})
	}
}
