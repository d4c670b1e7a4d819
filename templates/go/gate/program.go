package gate

import (
	"runtime/pprof"
	"strings"
	"time"
)

// Pulumi's Go SDK tells a library neither when the program's body has returned nor whether anything is under way.
// A timer would make edges depend on the machine's load, so this file reads both from the goroutines' stacks.
// A wrong reading can cost an edge or some time. The hook works either way.

const (
	bodyFrame     = "/go/pulumi.RunWithContext("
	bodyDoneFrame = "/go/pulumi.(*Context).wait("
	rpcFrame      = "grpc.(*ClientConn).Invoke("

	// A body that waits on other goroutines may be waiting for the very resource that is held.
	blockedBodyPatience = 100 * time.Millisecond
	busyBodyPatience    = 20 * time.Second
	// stallSeconds is how long nothing must be under way for the program to count as stuck.
	stallSeconds = 5
)

// activity describes the whole process. Another stack in it can only lengthen a wait.
type activity struct {
	bodyBusy, bodyBlocked, calling bool
}

func observe() (now activity) {
	var dump strings.Builder
	_ = pprof.Lookup("goroutine").WriteTo(&dump, 2) // a Builder cannot fail
	for stack := range strings.SplitSeq(dump.String(), "\n\n") {
		calling := strings.Contains(stack, rpcFrame)
		now.calling = now.calling || calling
		if !strings.Contains(stack, bodyFrame) || strings.Contains(stack, bodyDoneFrame) {
			continue
		}
		_, state, _ := strings.Cut(stack, "[")
		blocked := strings.HasPrefix(state, "sync.") || strings.HasPrefix(state, "chan ") || strings.HasPrefix(state, "select")
		if blocked && !calling {
			now.bodyBlocked = true
		} else {
			now.bodyBusy = true
		}
	}
	return now
}

// awaitDeclarations returns when the program's body has, or when it seems to wait for a resource.
func awaitDeclarations() {
	start := time.Now()
	var blockedFor time.Duration
	for pause := time.Millisecond; blockedFor < blockedBodyPatience && time.Since(start) < busyBodyPatience; {
		switch now := observe(); {
		case now.bodyBusy:
			blockedFor = 0
		case now.bodyBlocked:
			blockedFor += pause
		default:
			return
		}
		time.Sleep(pause)
		pause = min(2*pause, blockedBodyPatience/4)
	}
}

// unlessStalled runs wait, and returns false if the program stops talking to the engine before that ends.
func unlessStalled(wait func()) bool {
	done := make(chan struct{})
	go func() {
		defer close(done)
		wait()
	}()
	for still := 0; still < stallSeconds; still++ {
		select {
		case <-done:
			return true
		case <-time.After(time.Second):
		}
		if now := observe(); now.calling || now.bodyBusy {
			still = -1
		}
	}
	return false
}
