//! The little linear algebra that fitting the curve takes.

/// A symmetric, positive definite matrix as `L Lᵀ`, where `L` is lower triangular. Its rows are stored.
pub(crate) struct Cholesky(Vec<Vec<f64>>);

fn dot(one: &[f64], other: &[f64]) -> f64 {
    one.iter().zip(other).map(|(a, b)| a * b).sum()
}

impl Cholesky {
    pub fn of(matrix: &[Vec<f64>]) -> Self {
        let mut lower: Vec<Vec<f64>> = Vec::new();
        for (number, given) in matrix.iter().enumerate() {
            let mut row = Vec::with_capacity(number + 1);
            for (column, above) in lower.iter().enumerate() {
                row.push((given[column] - dot(&row, above)) / above[column]);
            }
            let square = given[number] - dot(&row, &row);
            row.push(square.max(f64::EPSILON).sqrt());
            lower.push(row);
        }
        Self(lower)
    }

    /// The vector that the matrix turns into `product`.
    pub fn solve(&self, product: &[f64]) -> Vec<f64> {
        let mut halfway = Vec::with_capacity(product.len());
        for (number, row) in self.0.iter().enumerate() {
            halfway.push((product[number] - dot(&halfway, row)) / row[number]);
        }
        self.solve_transposed(halfway)
    }

    /// The vector that `Lᵀ` turns into `vector`. This gives independent normal numbers the inverse of the matrix as
    /// their covariance.
    pub fn solve_transposed(&self, mut vector: Vec<f64>) -> Vec<f64> {
        for (number, row) in self.0.iter().enumerate().rev() {
            let value = vector[number] / row[number];
            vector[number] = value;
            for (earlier, factor) in vector[..number].iter_mut().zip(row) {
                *earlier -= factor * value;
            }
        }
        vector
    }
}
