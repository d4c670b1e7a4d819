package yamldoc

import (
	"bytes"
	"fmt"
	"io"
	"os"
)

// ErrTooLarge refuses an input of more than [MaxBytes].
var ErrTooLarge = fmt.Errorf("larger than the limit of %d MiB", MaxBytes>>20)

// ReadAll reads up to the size limit. size is what the input says of itself, if anything.
func ReadAll(r io.Reader, size int64) ([]byte, error) {
	if size > MaxBytes {
		return nil, ErrTooLarge
	}
	buffer := bytes.NewBuffer(make([]byte, 0, max(size, 0)+bytes.MinRead))
	if _, err := buffer.ReadFrom(io.LimitReader(r, MaxBytes+1)); err != nil {
		return nil, err
	}
	if buffer.Len() > MaxBytes {
		return nil, ErrTooLarge
	}
	return buffer.Bytes(), nil
}

// ReadFile is [ReadAll] for a file.
func ReadFile(name string) ([]byte, error) {
	file, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	return ReadAll(file, info.Size())
}
