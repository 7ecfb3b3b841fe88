"""Work on finished runs: prediction, pictures, the papers' reproductions."""
