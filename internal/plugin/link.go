package plugin

import (
	"bufio"
	"crypto/rand"
	"crypto/subtle"
	"encoding/json"
	"errors"
	"io"
	"net"
	"sync"
	"time"

	"github.com/crd2sdk/crd2sdk/templates/go/gate"
)

// A link is a loopback connection between a client and the gate, with one JSON message on each line. It does not go
// through the engine, where a call that waits would hold one of Python's few threads.

// message is what a client sends. One with an ID gets an answer.
type message struct {
	ID int    `json:"id"`
	Op string `json:"op"`

	// These describe an install or a resource. Cluster is 0 for the default provider.
	Token    string `json:"token"`
	Name     string `json:"name"`
	URN      string `json:"urn"`
	Cluster  int    `json:"cluster"`
	Provider string `json:"provider"`
	// Component marks one that is no custom resource, and Own one of the SDK's own.
	Component bool `json:"component"`
	Own       bool `json:"own"`

	// Install counts the client's installs from 0. Parts and Changes are what the method "expand" said of it.
	Install int      `json:"install"`
	Parts   []string `json:"parts"`
	Changes bool     `json:"changes"`

	// Earlier is how many installs were declared before a resource.
	Earlier       int             `json:"earlier"`
	Version       string          `json:"version"`
	DownloadURL   string          `json:"downloadURL"`
	Deadline      *string         `json:"deadline"`
	BeforeInstall bool            `json:"beforeInstall"`
	Inputs        json.RawMessage `json:"inputs"`
	// Unqueued marks one that may still wait for another resource, and so must not take a turn.
	Unqueued bool `json:"unqueued"`

	// Operation and Errors are those that the engine gave the client's hook.
	Operation string   `json:"operation"`
	Errors    []string `json:"errors"`
}

// answer is what the plugin sends back.
type answer struct {
	ID    int    `json:"id"`
	Error string `json:"error,omitempty"`
	// Edge has the URNs that a resource is to depend on, one on each line.
	Edge      string `json:"edge,omitempty"`
	Misjudged bool   `json:"misjudged,omitempty"`
	Retry     bool   `json:"retry,omitempty"`
}

// listen opens a port for one client, whose first line must be the secret.
func (s *session) listen() (port int, secret string, err error) {
	run, err := gate.NewRun(s.ctx)
	if err != nil {
		return 0, "", err
	}
	listener, err := new(net.ListenConfig).Listen(s.ctx.Context(), "tcp", "127.0.0.1:0")
	if err != nil {
		return 0, "", err
	}
	secret = rand.Text()
	go func() {
		for {
			connection, err := listener.Accept()
			if err != nil {
				return
			}
			go func() {
				defer func() { _ = connection.Close() }()
				if knows(connection, secret) {
					_ = listener.Close()
					s.serve(connection, newClient(s, run))
				}
			}()
		}
	}()
	return listener.Addr().(*net.TCPAddr).Port, secret, nil
}

func knows(connection net.Conn, secret string) bool {
	// A program that is busy sends it late.
	_ = connection.SetReadDeadline(time.Now().Add(time.Hour))
	said := make([]byte, len(secret)+1)
	_, err := io.ReadFull(connection, said)
	return err == nil && subtle.ConstantTimeCompare(said, []byte(secret+"\n")) == 1 && connection.SetReadDeadline(time.Time{}) == nil
}

// serve takes a client's messages in order, and answers each when it can.
func (s *session) serve(connection net.Conn, c *client) {
	var writing sync.Mutex
	messages, answers := json.NewDecoder(bufio.NewReader(connection)), json.NewEncoder(connection)
	for {
		var m message
		if err := messages.Decode(&m); err != nil {
			if broken := new(net.OpError); !errors.Is(err, io.EOF) && !errors.Is(err, io.ErrUnexpectedEOF) && !errors.As(err, &broken) {
				_ = s.ctx.Log.Error("the SDK was given an option or a number that it cannot send: "+err.Error(), nil)
			}
			return
		}
		if m.ID == 0 {
			if err := c.hear(m); err != nil {
				_ = s.ctx.Log.Error(err.Error(), nil)
			}
			continue
		}
		go func() {
			result := make(chan answer, 1)
			go func() { result <- c.answer(m) }()
			// Once the engine has stopped, nothing may keep the program waiting.
			var a answer
			select {
			case a = <-result:
			case <-s.ended:
			}
			a.ID, a.Error = m.ID, s.wording.respell(a.Error)
			writing.Lock()
			defer writing.Unlock()
			_ = answers.Encode(a) // A client that has gone needs none.
		}()
	}
}
