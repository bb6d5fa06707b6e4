mod extract;
mod reading;
