//! Multiplies matrices that are views into slices.

#[derive(Clone, Copy)]
pub struct Matrix<'m> {
    values: &'m [f32],
    rows: usize,
    columns: usize,
    row_stride: usize,
    column_stride: usize,
}

impl<'m> Matrix<'m> {
    /// `values` holds one row after another.
    pub fn new(values: &'m [f32], columns: usize) -> Self {
        Self { values, rows: values.len() / columns, columns, row_stride: columns, column_stride: 1 }
    }

    /// Only `count` of the columns, from `first` on.
    pub fn columns(self, first: usize, count: usize) -> Self {
        Self { values: &self.values[first * self.column_stride..], columns: count, ..self }
    }

    pub fn transposed(self) -> Self {
        let Self { values, rows, columns, row_stride, column_stride } = self;
        Self { values, rows: columns, columns: rows, row_stride: column_stride, column_stride: row_stride }
    }

    /// Adds the product with `other` to `sum`, whose rows start `stride` apart.
    #[allow(unsafe_code)]
    pub fn add_product(self, other: Self, sum: &mut [f32], stride: usize) {
        let target = Matrix {
            values: sum,
            rows: self.rows,
            columns: other.columns,
            row_stride: stride,
            column_stride: 1,
        };
        assert!(self.columns == other.rows && other.columns <= stride);
        assert!(self.is_in_bounds() && other.is_in_bounds() && target.is_in_bounds());
        // SAFETY: the assertions keep every element within its slice, and the rows of `sum` apart.
        unsafe {
            matrixmultiply::sgemm(
                self.rows,
                self.columns,
                other.columns,
                1.0,
                self.values.as_ptr(),
                self.row_stride.cast_signed(),
                self.column_stride.cast_signed(),
                other.values.as_ptr(),
                other.row_stride.cast_signed(),
                other.column_stride.cast_signed(),
                1.0,
                sum.as_mut_ptr(),
                stride.cast_signed(),
                1,
            );
        }
    }

    fn is_in_bounds(&self) -> bool {
        self.rows > 0
            && self.columns > 0
            && (self.rows - 1) * self.row_stride + (self.columns - 1) * self.column_stride < self.values.len()
    }
}
