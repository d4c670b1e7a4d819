package cluster

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"syscall"
)

// guardian runs a program until its own input closes. That happens however our process ends, so that not even a
// test that times out leaves a server behind.
const guardian = `"$@" & read -r _; kill -9 $!; wait`

func (c *Cluster) spawn(program string, args ...string) error {
	path, err := exec.LookPath(program)
	if err != nil {
		return err
	}
	log, err := os.Create(c.path(program + ".log"))
	if err != nil {
		return err
	}
	cmd := exec.Command("sh", append([]string{"-c", guardian, "guardian", path}, args...)...)
	cmd.Stdout, cmd.Stderr = log, log
	cmd.Env = []string{"GOGC=200"}                        // and none of the user's proxies
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true} // out of reach of Ctrl-C, which is for the command under test
	lifeline, err := cmd.StdinPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err == nil {
		c.cleanups = append(c.cleanups, func() { _, _ = lifeline.Close(), cmd.Wait() })
	}
	return errors.Join(err, log.Close())
}

// Port is a loopback port that refuses connections until a server of ours listens on it.
type Port struct {
	Number  int
	Address string
	// Release lets the system hand the port out again.
	Release func()
}

// Reserve binds a free port without listening. On Linux a server can still bind it, and nobody is given it by chance.
func Reserve() (*Port, error) {
	syscall.ForkLock.RLock()
	socket, err := syscall.Socket(syscall.AF_INET, syscall.SOCK_STREAM, 0)
	if err == nil {
		syscall.CloseOnExec(socket)
	}
	syscall.ForkLock.RUnlock()
	if err != nil {
		return nil, err
	}
	release := func() { _ = syscall.Close(socket) }
	err = errors.Join(
		syscall.SetsockoptInt(socket, syscall.SOL_SOCKET, syscall.SO_REUSEADDR, 1),
		syscall.Bind(socket, &syscall.SockaddrInet4{Addr: [4]byte{127, 0, 0, 1}}))
	bound, nameErr := syscall.Getsockname(socket)
	if err = errors.Join(err, nameErr); err != nil {
		release()
		return nil, err
	}
	if runtime.GOOS != "linux" {
		release()
		release = func() {}
	}
	number := bound.(*syscall.SockaddrInet4).Port
	return &Port{Number: number, Address: fmt.Sprint("127.0.0.1:", number), Release: release}, nil
}
