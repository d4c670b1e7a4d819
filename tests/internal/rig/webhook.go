package rig

import (
	"encoding/base64"
	"encoding/json"
	"encoding/pem"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/crd2sdk/crd2sdk/tests/internal/rig/cluster"
)

// Mode is how a webhook behaves.
type Mode int

// The modes. A webhook starts Down.
const (
	// Down refuses connections.
	Down Mode = iota
	// Up serves requests.
	Up
	// Unavailable answers 503.
	Unavailable
	// Hanging never answers.
	Hanging
)

// Webhook plays an operator's webhook pods.
type Webhook struct {
	// Host is "127.0.0.1:PORT", and URL is "https://" and Host.
	Host, URL string
	// CABundle is the base64 of the CA that the API server needs to trust the webhook.
	CABundle string

	t       testing.TB
	handler http.Handler

	mu       sync.Mutex
	mode     Mode
	server   *httptest.Server
	requests int
	denial   string
	admitted []Admission
}

// Admission is a request that the sample operator's webhook allowed.
type Admission struct {
	Operation, Name string
	DryRun          bool
	At              time.Time `json:"-"`
}

// NewWebhook returns the sample operator's webhook, which serves /validate and /convert.
func NewWebhook(t testing.TB) *Webhook {
	mux := http.NewServeMux()
	w := NewWebhookFor(t, mux)
	mux.HandleFunc("/validate", w.validate)
	mux.HandleFunc("/convert", convert)
	return w
}

// NewWebhookFor returns a webhook that serves handler while it is Up.
func NewWebhookFor(t testing.TB, handler http.Handler) *Webhook {
	t.Helper()
	port, err := cluster.Reserve()
	if err != nil {
		t.Fatal(err)
	}
	sample := httptest.NewTLSServer(nil) // all have the same certificate
	sample.Close()
	ca := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: sample.Certificate().Raw})
	w := &Webhook{Host: port.Address, URL: "https://" + port.Address, CABundle: base64.StdEncoding.EncodeToString(ca), t: t, handler: handler}
	t.Cleanup(func() {
		w.Set(Down)
		port.Release()
	})
	return w
}

// Set changes the webhook's behaviour. It may be called from any goroutine.
func (w *Webhook) Set(mode Mode) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.mode = mode
	switch {
	case mode == Down && w.server != nil:
		_ = w.server.Config.Close() // at once, unlike the test server's own Close
		w.server = nil
	case mode != Down && w.server == nil:
		listener, err := net.Listen("tcp", w.Host)
		if err != nil {
			w.t.Error(err)
			return
		}
		config := &http.Server{Handler: http.HandlerFunc(w.serve), ErrorLog: log.New(io.Discard, "", 0), ReadHeaderTimeout: Patience}
		w.server = &httptest.Server{Listener: listener, Config: config}
		w.server.StartTLS()
	}
}

// Deny makes the sample operator's webhook deny everything with a message, or nothing if it is empty.
func (w *Webhook) Deny(message string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.denial = message
}

// Requests counts the requests that reached the webhook, in any mode.
func (w *Webhook) Requests() int {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.requests
}

// Admitted lists what the sample operator's webhook allowed, in order.
func (w *Webhook) Admitted() []Admission {
	w.mu.Lock()
	defer w.mu.Unlock()
	return slices.Clone(w.admitted)
}

func (w *Webhook) serve(response http.ResponseWriter, request *http.Request) {
	w.mu.Lock()
	w.requests++
	mode := w.mode
	w.mu.Unlock()
	switch mode {
	case Up:
		w.handler.ServeHTTP(response, request)
	case Hanging:
		_, _ = io.Copy(io.Discard, request.Body) // or the server would not see the client leave
		<-request.Context().Done()
	case Down, Unavailable:
		http.Error(response, "starting", http.StatusServiceUnavailable)
	}
}

type object = map[string]any

func (w *Webhook) validate(response http.ResponseWriter, request *http.Request) {
	var review struct {
		Request struct {
			Admission
			UID string
		}
	}
	if err := json.NewDecoder(request.Body).Decode(&review); err != nil {
		http.Error(response, err.Error(), http.StatusBadRequest)
		return
	}
	review.Request.At = time.Now()
	w.mu.Lock()
	denial := w.denial
	if denial == "" {
		w.admitted = append(w.admitted, review.Request.Admission)
	}
	w.mu.Unlock()
	answer(response, "admission.k8s.io/v1", "AdmissionReview",
		object{"uid": review.Request.UID, "allowed": denial == "", "status": object{"message": denial}})
}

// convert only relabels: the versions of a Tree agree on the fields that they share.
func convert(response http.ResponseWriter, request *http.Request) {
	var review struct {
		Request struct {
			UID, DesiredAPIVersion string
			Objects                []object
		}
	}
	if err := json.NewDecoder(request.Body).Decode(&review); err != nil {
		http.Error(response, err.Error(), http.StatusBadRequest)
		return
	}
	for _, converted := range review.Request.Objects {
		converted["apiVersion"] = review.Request.DesiredAPIVersion
	}
	answer(response, "apiextensions.k8s.io/v1", "ConversionReview",
		object{"uid": review.Request.UID, "result": object{"status": "Success"}, "convertedObjects": review.Request.Objects})
}

func answer(response http.ResponseWriter, apiVersion, kind string, body object) {
	response.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(response).Encode(object{"apiVersion": apiVersion, "kind": kind, "response": body}) // the client may have left
}
